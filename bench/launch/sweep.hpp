#pragma once

#include <string>

#include "core/options.hpp"

namespace halobench::bench {

/// Runs the steps that are missing, or leaves that to a batch job. Starts neither MPI nor Kokkos.
/// Throws InputError before anything is launched.
Outcome run_sweep(const RunOptions& run, const SweepOptions& options);

/// What that would launch, and what each case would take. Writes nothing. Throws InputError.
std::string describe_sweep(const RunOptions& run, const SweepOptions& options);

}  // namespace halobench::bench
