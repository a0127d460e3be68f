#include <sstream>

#include "config/config.hpp"
#include "core/json.hpp"
#include "halobench/input_error.hpp"

namespace halobench::bench {

Override Override::parse(const std::string& argument) {
  const std::size_t equals = argument.find('=');
  if (equals == std::string::npos) {
    throw InputError("--set: " + quote(argument) + " has no '='; write KEY=VALUE");
  }
  return {argument.substr(0, equals), argument.substr(equals + 1)};
}

Json Override::value() const {
  if (Json::accept(text)) {
    try {
      return parse_json(text);
    } catch (const InputError& error) {
      throw error.within(label());
    }
  }
  if (text.find(',') == std::string::npos) return text;
  Json items = Json::array();
  std::istringstream stream(text);
  for (std::string item; std::getline(stream, item, ',');) {
    items.push_back(Override{key, item}.value());
  }
  return items;
}

Json Override::value_for(const Parameter& parameter) const {
  return normalize(parameter, parameter.type == Type::path ? Json(text) : value(), label());
}

}  // namespace halobench::bench
