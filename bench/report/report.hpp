#pragma once

#include <span>
#include <string>
#include <vector>

#include "json.hpp"

namespace halobench::bench {

inline constexpr int result_schema = 1;

/// Reads result files, and the .json files of folders. Throws InputError, naming the file.
std::vector<Json> read_results(const std::vector<std::string>& paths);

/// Markdown. Runs of one config on one machine and build share a table.
std::string render_results(std::span<const Json> results);

}  // namespace halobench::bench
