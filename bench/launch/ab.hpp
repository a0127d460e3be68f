#pragma once

#include <functional>
#include <span>

#include "core/options.hpp"
#include "results/result.hpp"

namespace halobench::bench {

/// Compares the runs so far, which were taken in turn.
using CompareRuns =
    std::function<Comparison(std::span<const Result> before, std::span<const Result> after)>;

/// Runs two programs in turn until `compare` has settled every row, or the time is up. Starts
/// neither MPI nor Kokkos. Throws InputError if a program cannot make its first run.
Outcome run_ab(const RunOptions& run, const SweepOptions& sweep, const AbOptions& options,
               const CompareRuns& compare);

}  // namespace halobench::bench
