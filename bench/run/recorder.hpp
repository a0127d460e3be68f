#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "config/config.hpp"
#include "profile/trace.hpp"
#include "results/result.hpp"
#include "run/progress.hpp"
#include "run/timing.hpp"

namespace halobench::bench {

/// What all cases of a run share.
struct RunSetting {
  const Ranks& world;
  TransportSupport support;
  Timer& timer;
  Progress& progress;
  std::optional<double> copy_bandwidth;  ///< none: nothing is timed
  std::int64_t largest_copy = 0;         ///< the bytes that a rank may take to time a copy
  bool profiles = false;
  Trace* trace = nullptr;
  /// Saves the finished cases, and these records of the current one in case the job ends.
  std::function<void(std::span<const Record>)> save{};
};

/// Checks each variant of a case, times them in rounds, and profiles them. A variant that is wrong
/// gets no time. A peer that throws is skipped, where all ranks know of it. Collective.
std::vector<Record> record_case(const Case& one, Workload& workload, const TimingOptions& timing,
                                const RunSetting& setting);

}  // namespace halobench::bench
