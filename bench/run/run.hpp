#pragma once

#include "core/options.hpp"
#include "core/ranks.hpp"
#include "results/result.hpp"
#include "run/gpu_choice.hpp"

namespace halobench::bench {

/// Checks and times the cases meant for this rank count, saving after each, and returns the result.
/// Collective. Throws InputError, on all ranks, before anything is run or written.
Result run_cases(const RunOptions& options, const MpiJob& job, const GpuChoice& gpu);

}  // namespace halobench::bench
