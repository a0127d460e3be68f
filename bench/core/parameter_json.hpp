#pragma once

#include <string>

#include "core/json.hpp"
#include "core/parameter.hpp"

// Parameters as configs and result files hold them.
namespace halobench::bench {

/// `value` in its one canonical form, but a scalar stays one where the case decides the directions.
/// Throws InputError, naming `path`.
Json normalize(const Parameter& parameter, const Json& value, const std::string& path);

/// Completes a normalized value for a case with this many directions. Throws InputError.
Json spread(const Parameter& parameter, Json value, std::size_t directions,
            const std::string& path);

/// In canonical form, for three directions; null if it has none.
Json default_of(const Parameter& parameter);

/// What the parameter takes, in words.
std::string describe_values(const Parameter& parameter);

/// A canonical value as it appears in names: 3, 64x64x1, true.
std::string value_text(const Json& value);

}  // namespace halobench::bench
