#pragma once

#include <optional>
#include <string>
#include <vector>

#include "run/job_plan.hpp"

namespace halobench::bench {

struct GpuLimit {
  std::optional<double> bytes;
  std::string site;
};

/// Markdown on what each of `cases` would take. Starts no Kokkos and allocates no field.
/// Collective. Throws InputError if one cannot be planned, or is past `limit` on some rank.
std::string describe_needs(JobPlan& plan, const std::vector<Case>& cases,
                           const GpuLimit& limit = {});

}  // namespace halobench::bench
