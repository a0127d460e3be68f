#include "config/config.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>

#include "config/draft.hpp"
#include "config/import.hpp"
#include "core/json.hpp"
#include "core/registry.hpp"
#include "core/table_style.hpp"
#include "halobench/input_error.hpp"

namespace halobench::bench {
namespace {

constexpr std::size_t max_values = 2'000'000;

template <class Items, class Name>
std::vector<std::string> names_of(const Items& items, Name name) {
  std::vector<std::string> names;
  names.reserve(items.size());
  for (const auto& item : items) names.push_back(std::invoke(name, item));
  return names;
}

template <class Items, class Name>
const auto& find_by_name(const Items& items, Name name, const Json& wanted,
                         const std::string& path) {
  return *std::next(items.begin(), static_cast<std::ptrdiff_t>(require_one_of(
                                       require_text(wanted, path), names_of(items, name), path)));
}

Variants parse_variants(const std::vector<Variant>& known, const Json& names,
                        const std::string& path) {
  require_list(names, path);
  Variants variants;
  for (const Json& name : names) {
    const Variant* variant = &find_by_name(known, &Variant::name, name, path);
    if (std::ranges::count(variants, variant) > 0) {
      throw InputError(path + ": " + quote(name) + " is given twice; keep one");
    }
    variants.push_back(variant);
  }
  return variants;
}

/// Reads the keys that a benchmark and a case have in common.
void apply_object(Draft& draft, const Json& object, const std::string& path,
                  const std::filesystem::path& folder, std::vector<std::string> keys) {
  require_any_object(object, path);
  for (const auto& item : object.items()) draft.admit(item.key());
  const Json axes = object.value("axes", Json::object());
  for (const auto& item : axes.items()) draft.admit(item.key());
  const auto& parameters = draft.parameters;
  const auto parameter_names = names_of(parameters, &Parameter::name);
  keys.insert(keys.end(), {"name", "variants", "axes", "digests", "targets"});
  keys.insert(keys.end(), parameter_names.begin(), parameter_names.end());
  require_object(object, path, keys);

  std::map<std::string, std::string> given;  // parameter or group -> where
  const auto set = [&](const std::string& name, const Json& list, const std::string& where) {
    const Parameter& parameter = parameters[require_one_of(name, parameter_names, where)];
    const auto [first, is_first] =
        given.emplace(parameter.group.empty() ? name : parameter.group, where);
    if (!is_first) throw InputError(where + ": it clashes with " + first->second + "; keep one");
    std::vector<Json> values;
    for (const Json& item : list) {
      Json value = normalize(parameter, item, where);
      if (parameter.type == Type::path) value = (folder / value.get<std::string>()).string();
      values.push_back(std::move(value));
    }
    draft.set(parameter, std::move(values));
  };
  const auto set_axis = [&](const std::string& name, const Json& list, const std::string& where) {
    require_list(list, where);
    set(name, list, where);
    draft.axes.push_back(name);
  };
  for (const std::string& name : parameter_names) {
    if (!object.contains(name)) continue;
    if (name == "ranks" && object[name].is_array()) {
      set_axis(name, object[name], key_path(path, name));
    } else {
      set(name, Json::array({object[name]}), key_path(path, name));
    }
  }
  if (object.contains("axes")) {
    require_object(object["axes"], path + ".axes", parameter_names);
    for (const auto& axis : object["axes"].items()) {
      set_axis(axis.key(), axis.value(), key_path(path + ".axes", axis.key()));
    }
  }
  if (object.contains("variants")) {
    draft.variants = parse_variants(draft.suite->variants, object["variants"], path + ".variants");
  }
  if (object.contains("name")) draft.name = require_text(object["name"], path + ".name");
  draft.expected.add(object, path, *draft.suite);
}

void append_benchmark(const Json& benchmark, const std::string& path, const ConfigSource& source,
                      const std::vector<Override>& overrides, const FileReader& read,
                      std::vector<Case>& cases) {
  if (!benchmark.contains("kind")) {
    throw InputError(path + R"(.kind: it is missing; start a benchmark with {"kind": "halo"})");
  }
  Draft inherited(find_by_name(suites(), &Suite::kind, benchmark["kind"], path + ".kind"));
  apply_object(inherited, benchmark, path, source.folder, {"kind", "cases"});

  const bool has_cases = benchmark.contains("cases");
  const Json entries = has_cases ? benchmark["cases"] : Json::array({Json::object()});
  require_list(entries, path + ".cases");
  for (std::size_t at = 0; at < entries.size(); ++at) {
    const std::string case_path = has_cases ? fmt::format("{}.cases[{}]", path, at) : path;
    Draft draft = inherited;
    apply_object(draft, entries[at], case_path, source.folder, {});
    for (const Override& change : overrides) draft.apply(change);
    draft.expand(source.name, case_path, read, cases);
  }
}

void require_known(const Override& change, const std::vector<Case>& cases) {
  std::vector<std::string> keys{"variants"};
  std::vector<Variant> variants;
  for (const Suite& suite : suites()) {
    if (std::ranges::count(cases, &suite, &Case::suite) == 0) continue;
    Draft draft(suite);
    draft.admit(change.key);
    for (const Parameter& parameter : draft.parameters) keys.push_back(parameter.name);
    std::ranges::copy(suite.variants, std::back_inserter(variants));
  }
  if (change.key == "variants") parse_variants(variants, variant_names(change), change.label());
  if (std::ranges::count(keys, change.key) == 0) {
    throw InputError(change.label() + ": no case has this parameter; " + suggest(change.key, keys));
  }
}

/// Stored results are not held to this, as they may come from another release.
void require_known_names(const TableStyle& style) {
  std::vector<std::string> variants;
  std::vector<std::string> parameters;
  for (const Suite& suite : suites()) {
    for (const Variant& variant : suite.variants) variants.push_back(variant.name);
    for (const Parameter& parameter : suite.parameters) parameters.push_back(parameter.name);
  }
  std::vector<std::string> contents{"case", "variant", "devices", "total_seconds"};
  contents.insert(contents.end(), parameters.begin(), parameters.end());

  for (const auto& column : style.columns) require_one_of(column.shows, contents, "table.columns");
  for (const auto& label : style.labels) require_one_of(label.first, variants, "table.labels");
  if (!style.published) return;
  for (const auto& entry : style.published->entries) {
    require_object(entry.parameters, "table.published.cases", parameters);
    for (const auto& figure : entry.seconds) {
      require_one_of(figure.first, variants, "table.published.cases.seconds");
    }
  }
}

Json parse_document(const ConfigSource& source) {
  try {
    return parse_json(source.text, max_values);
  } catch (const InputError&) {
    // Only a config has a key in quotes, however broken it is.
    if (source.text.find("\":") == std::string::npos && is_importable(source.text))
      throw InputError(advice_to_import(source.name));
    throw;
  }
}

}  // namespace

std::optional<int> Case::required_ranks() const {
  return parameters.contains("ranks") ? std::optional(parameters["ranks"].get<int>())
                                      : std::nullopt;
}

std::vector<std::string> Case::paths() const {
  std::vector<std::string> paths;
  for (const Parameter& parameter : suite->parameters) {
    if (parameter.type == Type::path && parameters.contains(parameter.name)) {
      paths.push_back(parameters[parameter.name]);
    }
  }
  return paths;
}

Workload Case::workload(const FileReader& read) const {
  Workload workload = make_workload(*suite, parameters, read);
  workload.ranks = ranks;
  return workload;
}

std::string Case::id(const Variant& variant) const {
  return suite->kind + '/' + name + '/' + variant.name;
}

Config parse_config(const ConfigSource& source, const std::vector<Override>& overrides,
                    const FileReader& read) try {
  Config config{parse_document(source), {}};
  Json& document = config.document;
  require_object(document, "",
                 {"title", "benchmarks", "table", "check_only", "targets_for", "$schema"});
  if (document.contains("check_only")) {
    document["check_only"] =
        normalize({"", Type::boolean, {}, ""}, document["check_only"], "check_only");
  }
  if (document.contains("targets_for")) require_text(document["targets_for"], "targets_for");
  if (document.contains("title")) {
    require_text(document["title"], "title");
  } else {
    document["title"] = std::filesystem::path(source.name).filename().string();
  }
  if (!document.contains("benchmarks")) {
    throw InputError(R"(benchmarks: it is missing; add "benchmarks": [{"kind": "halo"}])");
  }
  const Json& benchmarks = document["benchmarks"];
  require_list(benchmarks, "benchmarks");
  for (std::size_t at = 0; at < benchmarks.size(); ++at) {
    append_benchmark(benchmarks[at], fmt::format("benchmarks[{}]", at), source, overrides, read,
                     config.cases);
  }
  for (const Override& change : overrides) require_known(change, config.cases);
  std::erase_if(config.cases, [](const Case& one) { return one.variants.empty(); });
  require_known_names(parse_table_style(document));
  return config;
} catch (const InputError& error) {
  throw error.within(source.name);
}

}  // namespace halobench::bench
