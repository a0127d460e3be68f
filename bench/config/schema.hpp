#pragma once

#include "core/json.hpp"

namespace halobench::bench {

/// A JSON Schema for configs, from the suites' declarations. It cannot see rules that join two
/// parameters, such as dst_nghost <= nghost.
Json config_schema();

}  // namespace halobench::bench
