#pragma once

#include <string>

#include "core/json.hpp"

namespace halobench::bench {

/// A JSON Schema for configs, from the suites' declarations. It cannot see rules that join two
/// parameters, such as dst_nghost <= nghost.
Json config_schema();

/// Markdown on the kinds, their variants and parameters, and the shipped configs.
std::string describe_suites();

}  // namespace halobench::bench
