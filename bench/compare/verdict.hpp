#pragma once

#include <array>
#include <cstddef>
#include <map>
#include <optional>
#include <span>
#include <string>

#include "results/result.hpp"

// docs/compare.md gives the method, and how often it errs.
namespace halobench::bench {

/// One run of one variant. Times are natural logarithms of seconds.
struct RunTime {
  /// Each gauge's lower and higher reading.
  using Gauges = std::array<std::array<double, 2>, 3>;

  double median;
  double spread;
  std::optional<Gauges> gauges;
};

RunTime run_time_of(const Measurement& timed);

struct Change {
  double old_seconds;
  double new_seconds;
  double ratio;
  double low;  ///< of the ratio
  double high;

  /// "faster", "slower", "same" or "unclear". `threshold` is a share, such as 0.1.
  [[nodiscard]] std::string verdict(double threshold) const;
};

class ChangeEstimator {
 public:
  /// The intervals of this many comparisons are to hold together. Gauges count only between runs on
  /// the same hardware.
  ChangeEstimator(std::size_t comparisons, bool is_same_hardware)
      : comparisons_(comparisons), is_same_hardware_(is_same_hardware) {}

  /// Neither side may be empty.
  Change estimate(std::span<const RunTime> before, std::span<const RunTime> after);

 private:
  double critical_value(int degrees_of_freedom);

  std::size_t comparisons_;
  bool is_same_hardware_;
  std::map<int, double> critical_values_;
};

}  // namespace halobench::bench
