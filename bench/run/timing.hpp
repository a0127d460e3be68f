#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/ranks.hpp"
#include "core/suite.hpp"
#include "core/trial.hpp"

namespace halobench::bench {

struct TimingOptions {
  std::optional<std::int64_t> calls{};  ///< none: enough for a steady median
  double max_seconds = 1;
  std::int64_t batch = 1;
  std::optional<Timed> cache_eviction{};   ///< called before each batch
  std::function<void(double)> progress{};  ///< told the share that is done, between batches
  /// A batch that takes longer than both this and `max_seconds` is sampled only a few times.
  double slow_seconds = 1;
  std::optional<double> time_limit{};  ///< for all timed calls, whatever `calls` asks
};

struct Timing {
  std::vector<double> seconds_per_call;  ///< of each batch, on its slowest rank
  std::int64_t calls = 0;
  double total_seconds = 0;
  bool was_cut_short = false;
};

/// Times work through Google Benchmark, with one iteration count and one clock for all ranks.
class Timer {
 public:
  explicit Timer(const Ranks& ranks);
  ~Timer();
  Timer(const Timer&) = delete;
  Timer& operator=(const Timer&) = delete;

  /// Collective.
  Timing measure(const std::string& name, const Timed& work, const TimingOptions& options);

  /// All measurements so far, in Google Benchmark's own JSON format.
  [[nodiscard]] std::string native_json() const;

 private:
  class RunCollector;

  const Ranks& ranks_;
  std::unique_ptr<RunCollector> collector_;
};

/// `PHASE_seconds` for each phase of a trial that has them: the median over up to `calls` calls, of
/// the slowest rank's time. A fence ends each phase, so none overlaps. Collective.
Values time_phases(const Trial& trial, std::int64_t calls, const Ranks& ranks);

}  // namespace halobench::bench
