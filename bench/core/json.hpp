#pragma once

#include <nlohmann/json.hpp>
#include <string>

#include "core/value.hpp"

namespace halobench::bench {

/// Keeps keys in the order they were written.
using Json = nlohmann::ordered_json;

/// Bytes that are not UTF-8, as a path may have, become U+FFFD.
inline std::string one_line(const Json& value) {
  return value.dump(-1, ' ', false, Json::error_handler_t::replace);
}

Json to_json(const Value& value);

/// A list or an object becomes the numbers in it, in order.
Value to_value(const Json& json);

}  // namespace halobench::bench
