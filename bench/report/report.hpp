#pragma once

#include <span>
#include <string>

#include "results/result.hpp"

namespace halobench::bench {

/// Markdown. Runs of one config on one machine and build share a table. `columns` are the
/// headers that --columns gives.
std::string render_results(std::span<const Result> results,
                           const std::vector<std::string>& columns = {});

/// Throws InputError unless each of `columns` is "all", or one that these results could have.
void require_known_columns(std::span<const Result> results,
                           const std::vector<std::string>& columns);

/// RFC 4180, with a row for each record, and a column for each parameter and figure that any has.
/// No text in it is a formula to a spreadsheet.
std::string render_csv(std::span<const Result> results);

}  // namespace halobench::bench
