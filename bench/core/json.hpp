#pragma once

#include <cstdint>
#include <nlohmann/json.hpp>
#include <string>
#include <string_view>
#include <vector>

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

/// JSON with comments and a byte-order mark allowed, and repeated keys not. Throws InputError.
Json parse_json(const std::string& text, std::size_t max_values = SIZE_MAX);

/// A short form of `value` for an error message.
std::string quote(const Json& value);

/// "did you mean ...?" if a choice is near `word`, else the choices.
std::string suggest(std::string_view word, const std::vector<std::string>& choices);

/// The place of `name` in `names`. Throws InputError, naming `path`, if it has none.
std::size_t require_one_of(const std::string& name, const std::vector<std::string>& names,
                           const std::string& path);

/// Throws InputError, naming `path`, unless `value` is an object.
void require_any_object(const Json& value, const std::string& path);

/// Throws InputError, naming `path`, unless `value` is an object whose keys are all in `allowed`.
void require_object(const Json& value, const std::string& path,
                    const std::vector<std::string>& allowed);

/// Throws InputError, naming `path`, unless `value` is a list with something in it.
void require_list(const Json& value, const std::string& path);

/// Throws InputError, naming `path`, unless `value` is a short string.
std::string require_text(const Json& value, const std::string& path);

/// `path.key`, or `key` at the top.
std::string key_path(const std::string& path, const std::string& key);

}  // namespace halobench::bench
