#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "core/json.hpp"

namespace halobench::bench {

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
