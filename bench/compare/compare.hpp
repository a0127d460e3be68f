#pragma once

#include <span>

#include "core/options.hpp"
#include "results/result.hpp"

namespace halobench::bench {

/// Fails on a slowdown, a changed digest of a reproducible variant, a failure in `after`, or
/// something that only `before` has. Throws InputError if there is nothing to compare.
/// With `is_paired`, the two sides' runs were taken in turn, and are listed in that order.
Comparison compare_results(std::span<const Result> before, std::span<const Result> after,
                           const CompareOptions& options, bool is_paired);

/// The same for the files that `options` names.
Outcome compare_files(const CompareOptions& options);

}  // namespace halobench::bench
