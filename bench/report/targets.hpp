#pragma once

#include <string>

#include "report/section.hpp"

namespace halobench::bench {

/// A table of each target, its time and its verdict; empty if the records have no target.
std::string render_targets(const Section& section);

}  // namespace halobench::bench
