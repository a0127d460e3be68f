#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "core/ranks.hpp"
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

/// How long this process's threads were ready to run but waited for a core, and in what time.
struct Contention {
  double waited_seconds = 0;
  double seconds = 0;

  [[nodiscard]] bool is_above(double share) const { return waited_seconds > share * seconds; }
};

struct Timing {
  std::int64_t planned_calls = 0;
  bool was_cut_short = false;
  std::int64_t calls = 0;
  double total_seconds = 0;
  std::vector<double> seconds_per_call{};  ///< of each batch, on its slowest rank
  std::vector<double> round_medians{};
  Contention contention{};  ///< on the rank with the most

  [[nodiscard]] bool is_complete() const { return calls == planned_calls; }
};

struct Round {
  int number;  ///< from 0
  int of;
};

/// Times work through Google Benchmark, with one iteration count and one clock for all ranks.
class Timer {
 public:
  explicit Timer(const Ranks& ranks);

  /// Warms up, and adds one round's share of the samples to `timing`. The first round decides how
  /// many there are in all. Collective.
  void take_round(const std::string& name, const Timed& work, const TimingOptions& options,
                  Round round, Timing& timing);

  /// All samples in one round. Collective.
  Timing measure(const std::string& name, const Timed& work, const TimingOptions& options);

  /// Over all rounds so far.
  [[nodiscard]] const Contention& contention() const { return contention_; }

 private:
  const Ranks& ranks_;
  Contention contention_;
};

/// `PHASE_seconds` for each phase of a trial that has them: the median over up to `calls` calls, of
/// the slowest rank's time. A fence ends each phase, so none overlaps. Collective.
Values time_phases(const Trial& trial, std::int64_t calls, const Ranks& ranks);

}  // namespace halobench::bench
