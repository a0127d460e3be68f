#pragma once

#include <span>
#include <string>

#include "core/json.hpp"

namespace halobench::bench {

/// Markdown. Runs of one config on one machine and build share a table.
std::string render_results(std::span<const Json> results);

}  // namespace halobench::bench
