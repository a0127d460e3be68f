#pragma once

#include <set>
#include <vector>

#include "config/config.hpp"

namespace halobench::bench {

/// The rank counts that cases name; if none does, 1.
std::set<int> named_rank_counts(const std::vector<Case>& cases);

/// Gives each case its own rank count, or else a copy for each of `rank_counts`; and under weak
/// scaling, its size for that count. Throws InputError.
std::vector<Case> assign_ranks(const std::vector<Case>& cases, const std::set<int>& rank_counts);

}  // namespace halobench::bench
