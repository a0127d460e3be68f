#include "core/parameter_json.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <optional>
#include <ranges>

#include "core/json.hpp"
#include "halobench/input_error.hpp"

namespace halobench::bench {
namespace {

bool is_in_range(const Parameter& parameter, const Json& value) {
  return value.is_number() && value.get<double>() >= parameter.min &&
         value.get<double>() <= parameter.max;
}

std::optional<Json> to_integer(const Parameter& parameter, const Json& value) {
  if (!is_in_range(parameter, value)) return std::nullopt;
  const auto number = value.get<double>();
  if (number != std::floor(number)) return std::nullopt;
  return Json(static_cast<std::int64_t>(number));
}

std::optional<Json> to_boolean(const Parameter& /*parameter*/, const Json& value) {
  if (value.is_boolean()) return value;
  if (value == 0 || value == 1) return Json(value == 1);
  return std::nullopt;
}

std::optional<Json> to_number(const Parameter& parameter, const Json& value) {
  if (!is_in_range(parameter, value)) return std::nullopt;
  return Json(value.get<double>());
}

template <class Convert>
std::optional<Json> for_axes(std::size_t axes, const Parameter& parameter, const Json& value,
                             Convert convert) {
  if (parameter.directions != Directions::fixed) {
    if (!value.is_array()) return convert(parameter, value);
    axes = std::clamp<std::size_t>(value.size(), 1, 3);
  }
  if (value.is_array() && value.size() != axes && value.size() != 3) return std::nullopt;
  Json items = Json::array();
  for (std::size_t axis = 0; axis < (value.is_array() ? value.size() : axes); ++axis) {
    const auto item = convert(parameter, value.is_array() ? value[axis] : value);
    if (!item) return std::nullopt;
    if (axis < axes) items.push_back(*item);
  }
  return items;
}

/// They become one argument of another library's parser, which must see nothing else in them.
std::optional<Json> to_words(const Json& value) {
  const auto is_plain = [](unsigned char letter) {
    return std::isalnum(letter) != 0 ||
           std::string_view("_.+-").find(static_cast<char>(letter)) != std::string_view::npos;
  };
  if (value.is_string()) {
    const auto& word = value.get_ref<const std::string&>();
    if (word.empty() || word.size() > 64 || !std::ranges::all_of(word, is_plain))
      return std::nullopt;
  } else if (value.is_array()) {
    if (value.empty() || !std::ranges::all_of(value, &Json::is_number)) return std::nullopt;
  } else if (!value.is_number() && !value.is_boolean()) {
    return std::nullopt;
  }
  return std::optional<Json>(std::in_place, value);
}

Parameter corner_of(const Parameter& boxes) {
  return Parameter{"", Type::integers_xyz, {}, "", boxes.min, boxes.max}.with_directions(
      boxes.directions);
}

Json to_records(const Parameter& parameter, const Json& value, const std::string& path) {
  require_list(value, path);
  if (static_cast<double>(value.size()) > parameter.max) {
    throw InputError(
        fmt::format("{}: there are {}; give up to {}", path, value.size(), parameter.max));
  }
  std::vector<std::string> keys;
  keys.reserve(parameter.members.size());
  for (const Parameter& member : parameter.members) keys.push_back(member.name);
  Json records = Json::array();
  for (const Json& given : value) {
    const std::string record_path = fmt::format("{}[{}]", path, records.size());
    require_object(given, record_path, keys);
    Json& record = records.emplace_back(Json::object());
    for (const Parameter& member : parameter.members) {
      if (!given.contains(member.name)) continue;
      record[member.name] =
          normalize(member, given[member.name], key_path(record_path, member.name));
    }
  }
  return records;
}

Json to_boxes(const Parameter& parameter, const Json& value, const std::string& path) {
  const Parameter corner = corner_of(parameter);
  require_list(value, path);
  Json boxes = Json::array();
  for (const Json& box : value) {
    const std::string box_path = fmt::format("{}[{}]", path, boxes.size());
    require_object(box, box_path, {"lo", "hi"});
    if (box.size() != 2)
      throw InputError(box_path + R"(: a corner is missing; give "lo" and "hi")");
    boxes.push_back({{"lo", normalize(corner, box["lo"], box_path + ".lo")},
                     {"hi", normalize(corner, box["hi"], box_path + ".hi")}});
  }
  return boxes;
}

std::optional<Json> convert(const Parameter& parameter, const Json& value,
                            const std::string& path) {
  switch (parameter.type) {
    case Type::integer:
      return to_integer(parameter, value);
    case Type::integers_xyz:
      return for_axes(3, parameter, value, to_integer);
    case Type::integers_xy:
      return for_axes(2, parameter, value, to_integer);
    case Type::number:
      return to_number(parameter, value);
    case Type::numbers_xy:
      return for_axes(2, parameter, value, to_number);
    case Type::boolean:
      return to_boolean(parameter, value);
    case Type::booleans_xyz:
      return for_axes(3, parameter, value, to_boolean);
    case Type::choice:
      if (std::ranges::none_of(parameter.choices, [&](const auto& one) { return value == one; })) {
        return std::nullopt;
      }
      return value;
    case Type::path:
    case Type::text:
      return Json(require_text(value, path));
    case Type::words:
      return to_words(value);
    case Type::records:
      return to_records(parameter, value, path);
    case Type::boxes:
      break;
  }
  return to_boxes(parameter, value, path);
}

}  // namespace

Json normalize(const Parameter& parameter, const Json& value, const std::string& path) {
  if (auto canonical = convert(parameter, value, path)) return std::move(*canonical);
  throw InputError(
      fmt::format("{}: {} will not do; use {}", path, quote(value), describe_values(parameter)));
}

Json spread(const Parameter& parameter, Json value, std::size_t directions,
            const std::string& path) {
  if (parameter.directions == Directions::fixed) return value;
  if (parameter.type == Type::boxes || parameter.type == Type::records) {
    const Parameter corner = corner_of(parameter);
    for (std::size_t at = 0; at < value.size(); ++at) {
      for (const auto& item : value[at].items()) {
        const auto member = std::ranges::find(parameter.members, item.key(), &Parameter::name);
        item.value() = spread(member == parameter.members.end() ? corner : *member, item.value(),
                              directions, fmt::format("{}[{}].{}", path, at, item.key()));
      }
    }
    return value;
  }
  if (!value.is_array()) return Json::array_t(directions, value);
  if (value.size() == directions) return value;
  throw InputError(
      fmt::format("{}: {} will not do, as n_cell makes the case {}D; give one value, or "
                  "a list of {}",
                  path, quote(value), directions, directions));
}

Json default_of(const Parameter& parameter) {
  if (parameter.default_value.is_null()) return nullptr;
  return spread(parameter, normalize(parameter, to_json(parameter.default_value), parameter.name),
                3, parameter.name);
}

std::string describe_values(const Parameter& parameter) {
  const std::string range = fmt::format("from {} to {}", parameter.min, parameter.max);
  const char* const list = parameter.directions == Directions::fixed
                               ? ", or a list of three"
                               : ", or one for each direction";
  switch (parameter.type) {
    case Type::integer:
      return "a whole number " + range;
    case Type::integers_xyz:
      return "a whole number " + range + list;
    case Type::integers_xy:
      return "a whole number " + range + ", or a list of two";
    case Type::number:
      return "a number " + range;
    case Type::numbers_xy:
      return "a number " + range + ", or a list of two";
    case Type::boolean:
      return "true or false";
    case Type::booleans_xyz:
      return std::string("true or false") + list;
    case Type::choice:
      return fmt::format("\"{}\"", fmt::join(parameter.choices, "\" or \""));
    case Type::path:
      return "a path";
    case Type::text:
      return "text";
    case Type::words:
      return "a number, a list of numbers, or a word of letters, digits and _.+-";
    case Type::records:
      return fmt::format(
          "a list of objects with any of {}",
          fmt::join(parameter.members | std::views::transform(&Parameter::name), ", "));
    case Type::boxes:
      break;
  }
  return R"(a list of {"lo": [x,y,z], "hi": [x,y,z]})";
}

std::string value_text(const Json& value) {
  if (value.is_string()) return value.get<std::string>();
  if (value.is_number_float()) return fmt::format("{}", value.get<double>());
  if (!value.is_array() || value.empty()) return value.dump();
  if (value[0].is_object()) return std::to_string(value.size());
  if (std::ranges::all_of(value, [&](const Json& item) { return item == value[0]; })) {
    return value_text(value[0]);
  }
  std::vector<std::string> items;
  for (const Json& item : value) items.push_back(value_text(item));
  return fmt::format("{}", fmt::join(items, value[0].is_boolean() ? "," : "x"));
}

}  // namespace halobench::bench
