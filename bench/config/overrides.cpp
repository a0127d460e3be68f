#include <string_view>

#include "config/config.hpp"
#include "core/json.hpp"
#include "halobench/input_error.hpp"

namespace halobench::bench {
namespace {

/// Splits at those of `separators` that lie outside brackets. A run of spaces counts as none.
std::vector<std::string> split(std::string_view text, std::string_view separators) {
  std::vector<std::string> items(1);
  int depth = 0;
  for (const char letter : text) {
    depth += static_cast<int>(letter == '(' || letter == '[' || letter == '{');
    depth -= static_cast<int>(letter == ')' || letter == ']' || letter == '}');
    if (depth > 0 || separators.find(letter) == std::string_view::npos) {
      if (letter != ' ' || !items.back().empty()) items.back() += letter;
    } else if (letter != ' ' || !items.back().empty()) {
      items.emplace_back();
    }
  }
  if (items.size() > 1 && items.back().empty()) items.pop_back();
  return items;
}

}  // namespace

Override Override::parse(const std::string& argument, bool is_axis) {
  const std::size_t equals = argument.find('=');
  if (equals == std::string::npos) {
    throw InputError((is_axis ? "--axis: " : "--set: ") + quote(argument) + " has no '='; write " +
                     (is_axis ? "KEY=V1,V2" : "KEY=VALUE"));
  }
  return {argument.substr(0, equals), argument.substr(equals + 1), is_axis};
}

Json Override::value() const {
  const auto scalar = [&](const std::string& word) -> Json {
    try {
      return Json::accept(word) ? parse_json(word) : Json(word);
    } catch (const InputError& error) {
      throw error.within(label());
    }
  };
  if (Json::accept(text)) return scalar(text);
  const bool is_tuple = text.starts_with('(') && text.ends_with(')');
  const std::string inner = is_tuple ? text.substr(1, text.size() - 2) : text;
  const bool is_product = inner.find_first_not_of("0123456789x-") == std::string::npos;
  const char* const by_space = is_product ? "x" : " ";
  const std::vector<std::string> words =
      split(inner, inner.find(',') == std::string::npos ? by_space : ",");
  if (words.size() == 1 && !is_tuple) return text;
  Json items = Json::array();
  for (const std::string& word : words) items.push_back(scalar(word));
  return items;
}

std::vector<Json> Override::values_for(const Parameter& parameter) const {
  std::vector<Json> values;
  for (const std::string& one : is_axis ? split(text, ",") : std::vector{text}) {
    const Json given =
        parameter.type == Type::path ? Json(one) : Override{key, one, is_axis}.value();
    values.push_back(normalize(parameter, given, label()));
  }
  return values;
}

}  // namespace halobench::bench
