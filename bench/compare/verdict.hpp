#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

// docs/compare.md gives the method, and how often it errs.
namespace halobench::bench {

/// With fewer pairs of runs than this, their differences say too little of the noise.
inline constexpr std::size_t least_pairs = 6;

/// One run of one variant.
struct RunTime {
  double log_seconds;
  double spread = 0;
  bool was_busy = false;
};

/// The ratio of new to old is that of the two times.
struct Change {
  enum class Verdict : std::uint8_t { faster, slower, same, unclear };

  double old_seconds;
  double new_seconds;
  double low;   ///< of the ratio; 0 if the runs give no interval
  double high;  ///< then infinite

  [[nodiscard]] double ratio() const { return new_seconds / old_seconds; }
  /// `threshold` is a share, such as 0.1.
  [[nodiscard]] Verdict verdict(double threshold) const;
};

/// For runs in any order; neither side may be empty. `risk` is the chance that the interval misses.
Change estimate_change(std::span<const RunTime> before, std::span<const RunTime> after,
                       double risk);

/// For runs that were taken in turn, so that `before[i]` and `after[i]` met the same machine. The
/// risk covers a caller that looks after every pair, and stops when it has a verdict.
Change estimate_paired_change(std::span<const RunTime> before, std::span<const RunTime> after,
                              double risk);

}  // namespace halobench::bench
