#include "config/draft.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>

#include "halobench/input_error.hpp"

namespace halobench::bench {
namespace {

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

bool is_dotted(const std::string& key) {
  constexpr std::size_t longest = 64;
  return key.size() <= longest && key.find('.') != std::string::npos && key.front() != '.' &&
         key.back() != '.' && std::ranges::all_of(key, [](unsigned char letter) {
           return std::isalnum(letter) != 0 || letter == '_' || letter == '.';
         });
}

/// The case's own value, and then the others. A ranking sets the best against the first.
std::vector<Json> own_value_first(const Parameter& parameter, const Json& own,
                                  const std::vector<Json>& wanted) {
  std::vector<Json> all{own};
  for (const Json& value : wanted) {
    const auto is_same = [&](const Json& other) { return is_same_value(parameter, other, value); };
    if (std::ranges::none_of(all, is_same)) all.push_back(value);
  }
  return all;
}

}  // namespace

Draft::Draft(const Suite& of_kind) : suite(&of_kind), parameters(of_kind.parameters) {
  for (const Parameter& parameter : parameters) {
    if (parameter.default_value.is_null()) continue;
    values[parameter.name] = std::vector<Json>(
        1, normalize(parameter, to_json(parameter.default_value), parameter.name));
  }
  for (const Variant& variant : suite->variants) {
    if (variant.origin != Origin::peer && !variant.is_optional) variants.push_back(&variant);
  }
}

void Draft::admit(const std::string& key) {
  constexpr std::size_t max_dotted_keys = 64;
  if (!suite->takes_dotted_keys || !is_dotted(key) ||
      std::ranges::count(parameters, key, &Parameter::name) > 0)
    return;
  if (parameters.size() == suite->parameters.size() + max_dotted_keys)
    throw InputError(
        fmt::format("{}: a case has over {} such keys; give fewer", key, max_dotted_keys));
  parameters.push_back(Parameter{key, Type::words, {}, ""}.naming().affecting(Affects::speed));
}

const Parameter* Draft::rival_of(const Parameter& parameter) const {
  const auto rival = std::ranges::find_if(parameters, [&](const Parameter& other) {
    return !parameter.group.empty() && other.group == parameter.group &&
           other.name != parameter.name && values.contains(other.name);
  });
  return rival == parameters.end() ? nullptr : &*rival;
}

void Draft::withdraw(const Parameter& parameter) {
  values.erase(parameter.name);
  std::erase(axes, parameter.name);
}

void Draft::set(const Parameter& parameter, std::vector<Json> all) {
  if (const Parameter* rival = rival_of(parameter)) withdraw(*rival);
  withdraw(parameter);
  values[parameter.name] = std::move(all);
  given.insert(parameter.name);
}

/// Each kind keeps the named variants that it has, which may be none.
void Draft::choose_variants(const Override& change) {
  if (change.is_axis)
    throw InputError("--axis variants: each has its row already; use --set variants");
  variants.clear();
  for (const Json& wanted : variant_names(change)) {
    const auto found =
        std::ranges::find(suite->variants, require_text(wanted, change.label()), &Variant::name);
    if (found != suite->variants.end()) variants.push_back(&*found);
  }
}

void Draft::apply(const Override& change) {
  if (change.key == "variants") {
    choose_variants(change);
    return;
  }
  admit(change.key);
  const auto parameter = std::ranges::find(parameters, change.key, &Parameter::name);
  if (parameter == parameters.end()) return;
  std::vector<Json> wanted = change.values_for(*parameter);
  // A case that lists its boxes keeps them, whatever size boxes are to have.
  const Parameter* const rival = rival_of(*parameter);
  if (parameter->is_layout && rival != nullptr && !rival->is_layout) return;

  const auto before = values.find(parameter->name);
  const bool has_one = before != values.end() && before->second.size() == 1;
  if (change.is_axis && parameter->is_setting() &&
      (has_one || (before == values.end() && rival == nullptr)))
    wanted = own_value_first(*parameter, has_one ? before->second.front() : Json(), wanted);
  const bool is_same = has_one && wanted.size() == 1 &&
                       is_same_value(*parameter, before->second.front(), wanted.front());
  if (parameter->affects == Affects::output && !is_same) expected = {};
  set(*parameter, std::move(wanted));
  if (change.is_axis) axes.push_back(parameter->name);
}

void Draft::add_implied_values(Json& chosen, const FileReader& read) const {
  if (!suite->implied_values) return;
  Json written = Json::object();
  for (const std::string& key : given) {
    if (chosen.contains(key)) written[key] = chosen[key];
  }
  for (const auto& [key, value] : suite->implied_values(make_workload(*suite, written, read)))
    chosen[key] =
        normalize(*std::ranges::find(parameters, key, &Parameter::name), to_json(value), key);
}

/// The given name and the axes' values. With no name, it also shows the parameters that tell this
/// case from others.
std::string Draft::name_of(const Json& chosen) const {
  std::vector<std::string> words;
  if (!name.empty()) words.push_back(name);
  for (const Parameter& parameter : parameters) {
    const bool is_axis = std::ranges::count(axes, parameter.name) > 0;
    if (!chosen.contains(parameter.name)) {
      if (is_axis) words.push_back(parameter.name + "=default");
      continue;
    }
    if (parameter.name == "ranks" && chosen.contains("scaling")) continue;  // one series
    const Json& value = chosen[parameter.name];
    const bool is_notable = parameter.names_case ||
                            (!parameter.default_value.is_null() && parameter.type != Type::number &&
                             value_text(value) != value_text(default_of(parameter)));
    if ((is_notable && name.empty()) || is_axis) {
      const std::filesystem::path text = name_text(parameter, value);
      words.push_back(parameter.name + '=' + text.filename().string());
    }
  }
  return fmt::format("{}", fmt::join(words, " "));
}

void Draft::expand(const std::string& file, const std::string& path, const FileReader& read,
                   std::vector<Case>& cases) const {
  std::size_t count = 1;
  for (const std::string& axis : axes)
    count = std::min(count * values.at(axis).size(), max_cases + 1);
  if (cases.size() + count > max_cases) {
    throw InputError(fmt::format("{}: the config expands to over {} cases; shorten or split it",
                                 path, max_cases));
  }
  const std::string origin = file + ": " + path;
  for (std::size_t combination = 0; combination < count; ++combination) {
    Json chosen = Json::object();
    for (const Parameter& parameter : parameters) {
      if (values.contains(parameter.name))
        chosen[parameter.name] = values.at(parameter.name).front();
    }
    std::size_t repeats = count;  // the last axis varies fastest
    for (const std::string& axis : axes) {
      const std::vector<Json>& all = values.at(axis);
      repeats /= all.size();
      chosen[axis] = all[combination / repeats % all.size()];
      if (chosen[axis].is_null()) chosen.erase(axis);
    }
    try {
      add_implied_values(chosen, read);
    } catch (const InputError& error) {
      throw error.within(path);
    }
    spread_over_directions(*suite, chosen, path);
    std::string case_name = name_of(chosen);
    cases.push_back({suite, static_cast<int>(cases.size()), origin, std::move(case_name),
                     std::move(chosen), variants, expected});
  }
}

Json variant_names(const Override& change) {
  const Json names = change.value();
  return names.is_array() ? names : Json::array({names});
}

Workload make_workload(const Suite& suite, const Json& values, const FileReader& read) {
  Workload workload;
  workload.read_file = read;
  for (const auto& item : values.items()) {
    const Json& value = item.value();
    const auto parameter = std::ranges::find(suite.parameters, item.key(), &Parameter::name);
    const bool has_records =
        parameter != suite.parameters.end() && parameter->type == Type::records;
    workload.set(item.key(), has_records ? Value(value.size()) : to_value(value));
    for (std::size_t at = 0; has_records && at < value.size(); ++at) {
      for (const auto& member : value[at].items())
        workload.set(fmt::format("{}[{}].{}", item.key(), at, member.key()),
                     to_value(member.value()));
    }
  }
  return workload;
}

}  // namespace halobench::bench
