#include "config/config.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>

#include "core/json.hpp"
#include "core/registry.hpp"
#include "core/table_style.hpp"
#include "halobench/input_error.hpp"

namespace halobench::bench {
namespace {

constexpr std::size_t max_cases = 10'000;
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

/// The settings so far: the defaults, then the benchmark's, then the case's.
struct Settings {
  const Suite* suite;
  std::map<std::string, std::vector<Json>> values{};  // several for an axis
  std::vector<std::string> axes{};                    // in the order written
  Variants variants{};
  std::string name{};
  Expectations expected{};

  [[nodiscard]] const Parameter* rival_of(const Parameter& parameter) const {
    const auto rival = std::ranges::find_if(suite->parameters, [&](const Parameter& other) {
      return !parameter.group.empty() && other.group == parameter.group &&
             other.name != parameter.name && values.contains(other.name);
    });
    return rival == suite->parameters.end() ? nullptr : &*rival;
  }

  void withdraw(const Parameter& parameter) {
    values.erase(parameter.name);
    std::erase(axes, parameter.name);
  }

  void set(const Parameter& parameter, std::vector<Json> given) {
    if (const Parameter* rival = rival_of(parameter)) withdraw(*rival);
    withdraw(parameter);
    values[parameter.name] = std::move(given);
  }
};

Settings default_settings(const Suite& suite) {
  Settings settings{&suite};
  for (const Parameter& parameter : suite.parameters) {
    if (parameter.default_value.is_null()) continue;
    settings.set(parameter,
                 {normalize(parameter, to_json(parameter.default_value), parameter.name)});
  }
  for (const Variant& variant : suite.variants) {
    if (variant.origin != Origin::peer && !variant.is_optional)
      settings.variants.push_back(&variant);
  }
  return settings;
}

/// Reads the keys that a benchmark and a case have in common.
void apply_object(Settings& settings, const Json& object, const std::string& path,
                  const std::filesystem::path& folder, std::vector<std::string> keys) {
  const auto& parameters = settings.suite->parameters;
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
    settings.set(parameter, std::move(values));
  };
  const auto set_axis = [&](const std::string& name, const Json& list, const std::string& where) {
    require_list(list, where);
    set(name, list, where);
    settings.axes.push_back(name);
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
    settings.variants =
        parse_variants(settings.suite->variants, object["variants"], path + ".variants");
  }
  if (object.contains("name")) settings.name = require_text(object["name"], path + ".name");
  settings.expected.add(object, path, *settings.suite);
}

Json variant_names(const Override& change) {
  const Json names = change.value();
  return names.is_array() ? names : Json::array({names});
}

/// Each kind keeps the named variants that it has, which may be none. `require_known` refuses a
/// name that no kind has.
void override_variants(Settings& settings, const Override& change) {
  const auto& own = settings.suite->variants;
  settings.variants.clear();
  for (const Json& name : variant_names(change)) {
    const auto found = std::ranges::find(own, require_text(name, change.label()), &Variant::name);
    if (found != own.end()) settings.variants.push_back(&*found);
  }
}

/// A scalar is the same as a list of it, unless the length of that sets the case's directions.
bool is_same_value(const Parameter& parameter, const Json& a, const Json& b) {
  if (a.is_array() == b.is_array()) return a == b;
  const std::size_t size =
      parameter.directions == Directions::setting ? 3 : std::max(a.size(), b.size());
  return a == Json::array_t(size, b) || b == Json::array_t(size, a);
}

/// Gives the lists of a case one entry for each of its directions.
void spread_over_directions(const Suite& suite, Json& parameters, const std::string& path) {
  std::size_t directions = 3;
  for (const Parameter& parameter : suite.parameters) {
    if (parameter.directions == Directions::setting && parameters[parameter.name].is_array())
      directions = parameters[parameter.name].size();
  }
  for (const Parameter& parameter : suite.parameters) {
    if (!parameters.contains(parameter.name)) continue;
    Json& value = parameters[parameter.name];
    value = spread(parameter, std::move(value), directions, key_path(path, parameter.name));
  }
}

/// As `value_text`, but it shows where a case has fewer than three directions.
std::string name_text(const Parameter& parameter, const Json& value) {
  if (parameter.directions != Directions::setting || value.size() == 3) return value_text(value);
  return value.size() == 1 ? value.dump() : value[0].dump() + 'x' + value[1].dump();
}

void apply_override(Settings& settings, const Override& change) {
  if (change.key == "variants") {
    override_variants(settings, change);
    return;
  }
  const auto& parameters = settings.suite->parameters;
  const auto parameter = std::ranges::find(parameters, change.key, &Parameter::name);
  if (parameter == parameters.end()) return;
  Json value = change.value_for(*parameter);
  // A case that gives an alternative, such as boxes for max_grid_size, keeps it.
  if (!parameter->default_value.is_null() && settings.rival_of(*parameter) != nullptr) return;
  const auto before = settings.values.find(parameter->name);
  const bool is_same = before != settings.values.end() && before->second.size() == 1 &&
                       is_same_value(*parameter, before->second.front(), value);
  if (parameter->affects == Affects::output && !is_same) settings.expected = {};
  settings.set(*parameter, {std::move(value)});
}

/// The given name and the axes' values. With no name, it also shows the parameters that tell this
/// case from others.
std::string case_name(const Settings& settings, const Json& parameters) {
  std::vector<std::string> words;
  if (!settings.name.empty()) words.push_back(settings.name);
  for (const Parameter& parameter : settings.suite->parameters) {
    if (!parameters.contains(parameter.name)) continue;
    if (parameter.name == "ranks" && parameters.contains("scaling")) continue;  // one series
    const Json& value = parameters[parameter.name];
    const bool is_notable = parameter.names_case ||
                            (!parameter.default_value.is_null() && parameter.type != Type::number &&
                             value_text(value) != value_text(default_of(parameter)));
    if ((is_notable && settings.name.empty()) ||
        std::ranges::count(settings.axes, parameter.name) > 0) {
      const std::filesystem::path text = name_text(parameter, value);
      words.push_back(parameter.name + '=' + text.filename().string());
    }
  }
  return fmt::format("{}", fmt::join(words, " "));
}

void append_cases(const Settings& settings, const std::string& file, const std::string& path,
                  std::vector<Case>& cases) {
  std::size_t count = 1;
  for (const std::string& axis : settings.axes) {
    count = std::min(count * settings.values.at(axis).size(), max_cases + 1);
  }
  if (cases.size() + count > max_cases) {
    throw InputError(fmt::format("{}: the config expands to over {} cases; shorten or split it",
                                 path, max_cases));
  }
  const std::string origin = file + ": " + path;
  for (std::size_t combination = 0; combination < count; ++combination) {
    Json parameters = Json::object();
    for (const Parameter& parameter : settings.suite->parameters) {
      const auto given = settings.values.find(parameter.name);
      if (given != settings.values.end()) parameters[parameter.name] = given->second.front();
    }
    std::size_t repeats = count;  // the last axis varies fastest
    for (const std::string& axis : settings.axes) {
      const auto& values = settings.values.at(axis);
      repeats /= values.size();
      parameters[axis] = values[combination / repeats % values.size()];
    }
    spread_over_directions(*settings.suite, parameters, path);
    std::string name = case_name(settings, parameters);
    cases.push_back({settings.suite, static_cast<int>(cases.size()), origin, std::move(name),
                     std::move(parameters), settings.variants, settings.expected});
  }
}

void append_benchmark(const Json& benchmark, const std::string& path, const ConfigSource& source,
                      const std::vector<Override>& overrides, std::vector<Case>& cases) {
  if (!benchmark.contains("kind")) {
    throw InputError(path + R"(.kind: it is missing; start a benchmark with {"kind": "halo"})");
  }
  Settings inherited =
      default_settings(find_by_name(suites(), &Suite::kind, benchmark["kind"], path + ".kind"));
  apply_object(inherited, benchmark, path, source.folder, {"kind", "cases"});

  const bool has_cases = benchmark.contains("cases");
  const Json entries = has_cases ? benchmark["cases"] : Json::array({Json::object()});
  require_list(entries, path + ".cases");
  for (std::size_t at = 0; at < entries.size(); ++at) {
    const std::string case_path = has_cases ? fmt::format("{}.cases[{}]", path, at) : path;
    Settings settings = inherited;
    apply_object(settings, entries[at], case_path, source.folder, {});
    for (const Override& change : overrides) apply_override(settings, change);
    append_cases(settings, source.name, case_path, cases);
  }
}

void require_known(const Override& change, const std::vector<Case>& cases) {
  std::vector<std::string> keys{"variants"};
  std::vector<Variant> variants;
  for (const Suite& suite : suites()) {
    if (std::ranges::count(cases, &suite, &Case::suite) == 0) continue;
    for (const Parameter& parameter : suite.parameters) keys.push_back(parameter.name);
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

Workload Case::workload(InputFiles& files) const {
  Workload workload;
  for (const auto& item : parameters.items()) {
    const Json& value = item.value();
    const bool has_records =
        std::ranges::find(suite->parameters, item.key(), &Parameter::name)->type == Type::records;
    workload.set(item.key(), has_records ? Value(value.size()) : to_value(value));
    for (std::size_t at = 0; has_records && at < value.size(); ++at) {
      for (const auto& member : value[at].items())
        workload.set(fmt::format("{}[{}].{}", item.key(), at, member.key()),
                     to_value(member.value()));
    }
  }
  workload.ranks = ranks;
  workload.read_file = [&files](const std::string& path) -> const std::string& {
    return files.read(path);
  };
  return workload;
}

std::string Case::id(const Variant& variant) const {
  return suite->kind + '/' + name + '/' + variant.name;
}

Config parse_config(const ConfigSource& source, const std::vector<Override>& overrides) try {
  Config config{parse_json(source.text, max_values), {}};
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
    append_benchmark(benchmarks[at], fmt::format("benchmarks[{}]", at), source, overrides,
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
