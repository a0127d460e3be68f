#pragma once

#include <set>
#include <string>
#include <vector>

#include "config/config.hpp"

namespace halobench::bench {

/// Keeps the variants whose id matches one of `only`, if any is given, and none of `skip`; then the
/// cases that still have one. Throws InputError if a pattern is bad, one of `only` matches nothing,
/// or nothing is left.
std::vector<Case> select_cases(std::vector<Case> cases, const std::vector<std::string>& only,
                               const std::vector<std::string>& skip);

/// The rank counts that cases name; if none does, 1.
std::set<int> named_rank_counts(const std::vector<Case>& cases);

/// Gives each case its own rank count, or else a copy for each of `rank_counts`; and under weak
/// scaling, its size for that count. Throws InputError.
std::vector<Case> assign_ranks(const std::vector<Case>& cases, const std::set<int>& rank_counts);

}  // namespace halobench::bench
