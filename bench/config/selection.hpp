#pragma once

#include <string>
#include <vector>

#include "config/config.hpp"

namespace halobench::bench {

/// Keeps the variants whose id matches one of `only`, if any is given, and none of `skip`; then the
/// cases that still have one. Throws InputError if a pattern is bad or nothing is left.
std::vector<Case> select_cases(std::vector<Case> cases, const std::vector<std::string>& only,
                               const std::vector<std::string>& skip);

}  // namespace halobench::bench
