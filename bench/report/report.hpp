#pragma once

#include <span>
#include <string>

#include "results/result.hpp"

namespace halobench::bench {

/// Markdown. Runs of one config on one machine and build share a table.
std::string render_results(std::span<const Result> results);

/// RFC 4180, with a row for each record, and a column for each parameter and figure that any has.
/// No text in it is a formula to a spreadsheet.
std::string render_csv(std::span<const Result> results);

}  // namespace halobench::bench
