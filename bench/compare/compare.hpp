#pragma once

#include "core/options.hpp"

namespace halobench::bench {

/// Fails on a slowdown, a changed digest of a reproducible variant, or a variant that now fails.
/// Throws InputError if a file is unreadable, or the two have no case in common.
Outcome compare_results(const CompareOptions& options);

}  // namespace halobench::bench
