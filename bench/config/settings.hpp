#pragma once

#include <vector>

#include "config/config.hpp"

namespace halobench::bench {

/// Sets `one.settings`: for each variant, an object of the case's settings as they act on it. One
/// that it ignores is null. `workload` must be the case's.
void find_settings(Case& one, const Workload& workload);

/// Drops each variant whose case differs from an earlier one only in settings that it ignores, and
/// then the cases with no variant.
void drop_duplicates(std::vector<Case>& cases);

}  // namespace halobench::bench
