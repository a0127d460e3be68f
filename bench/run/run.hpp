#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/options.hpp"
#include "core/ranks.hpp"
#include "results/result.hpp"
#include "run/job_plan.hpp"
#include "run/placement.hpp"

namespace halobench::bench {

struct Run {
  Result result;
  bool is_saved = true;  ///< known on the root
};

/// Checks and times the cases meant for this rank count, saving after each, and returns the result.
/// Collective. Throws InputError, on all ranks, before anything is run or written.
Run run_cases(const RunOptions& options, const MpiJob& job, const GpuChoice& gpu);

struct GpuLimit {
  std::optional<double> bytes;
  std::string site;
};

/// Markdown on what each of `cases` would take. Starts no Kokkos and allocates no field.
/// Collective. Throws InputError if one cannot be planned, or is past `limit` on some rank.
std::string describe_needs(JobPlan& plan, const std::vector<Case>& cases,
                           const GpuLimit& limit = {});

}  // namespace halobench::bench
