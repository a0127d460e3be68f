#pragma once

#include <string>

#include "report/section.hpp"

namespace halobench::bench {

/// The times per call with a row for each case and a column for each variant, and under them the
/// cases at which each variant crosses its baseline. Empty if nothing was timed.
std::string render_grid(const Section& section);

}  // namespace halobench::bench
