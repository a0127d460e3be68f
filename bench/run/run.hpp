#pragma once

#include "core/json.hpp"
#include "core/options.hpp"
#include "core/ranks.hpp"
#include "run/gpu_choice.hpp"

namespace halobench::bench {

/// Checks and times the cases meant for this rank count, saving after each, and returns the result.
/// Collective. Throws InputError, on all ranks, before anything is run or written.
Json run_cases(const RunOptions& options, const MpiJob& job, const GpuChoice& gpu);

bool has_failures(const Json& result);

}  // namespace halobench::bench
