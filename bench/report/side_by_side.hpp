#pragma once

#include <string>
#include <vector>

#include "report/section.hpp"

namespace halobench::bench {

/// A column of times for each machine or build, and for published figures of the same work.
/// Empty unless some case has a time in two of them.
std::string render_side_by_side(const std::vector<Section>& sections);

}  // namespace halobench::bench
