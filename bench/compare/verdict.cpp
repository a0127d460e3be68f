#include "compare/verdict.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <vector>

#include "core/statistics.hpp"

namespace halobench::bench {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();
/// What two processes of one program are allowed to differ by, where their noise is not measured.
constexpr double process_noise = 0.2;
constexpr double least_margin = 0.01;
/// Looking after every pair multiplies the chance of a miss by less than this, up to 200 pairs.
constexpr double cost_of_looking = 8;

std::vector<double> logs_of(std::span<const RunTime> runs) {
  std::vector<double> logs;
  for (const RunTime& run : runs) logs.push_back(run.log_seconds);
  return logs;
}

/// The farthest that any pair of runs lies from `effect`, with an allowance for the noise.
double margin_of_extremes(std::span<const RunTime> before, std::span<const RunTime> after,
                          double effect) {
  double margin = 0;
  for (const RunTime& a : before) {
    for (const RunTime& b : after) {
      if (a.was_busy || b.was_busy) return infinity;
      margin = std::max(margin, std::abs(b.log_seconds - a.log_seconds - effect) + process_noise +
                                    std::hypot(a.spread, b.spread));
    }
  }
  return margin;
}

/// Yuen's, with Welch's degrees of freedom.
double margin_of_means(const Estimate& a, const Estimate& b, double risk) {
  if (a.degrees_of_freedom < 2 || b.degrees_of_freedom < 2) return infinity;
  const double first = a.standard_error * a.standard_error;
  const double second = b.standard_error * b.standard_error;
  if (first + second == 0) return 0;
  const double degrees = std::pow(first + second, 2) / (first * first / a.degrees_of_freedom +
                                                        second * second / b.degrees_of_freedom);
  return student_limit(risk, static_cast<int>(degrees + 1e-9)) * std::sqrt(first + second);
}

Change with_margin(double old_log, double new_log, double margin) {
  margin = std::max(margin, least_margin);
  return {std::exp(old_log), std::exp(new_log), std::exp(new_log - old_log - margin),
          std::exp(new_log - old_log + margin)};
}

}  // namespace

Change::Verdict Change::verdict(double threshold) const {
  const double limit = 1 + threshold;
  if (low > 1 && ratio() > limit) return Verdict::slower;
  if (high < 1 && ratio() < 1 / limit) return Verdict::faster;
  return low >= 1 / limit && high <= limit ? Verdict::same : Verdict::unclear;
}

Change estimate_change(std::span<const RunTime> before, std::span<const RunTime> after,
                       double risk) {
  const Estimate a = trimmed_mean(logs_of(before));
  const Estimate b = trimmed_mean(logs_of(after));
  return with_margin(
      a.value, b.value,
      std::min(margin_of_extremes(before, after, b.value - a.value), margin_of_means(a, b, risk)));
}

Change estimate_paired_change(std::span<const RunTime> before, std::span<const RunTime> after,
                              double risk) {
  const std::size_t pairs = std::min(before.size(), after.size());
  if (pairs < least_pairs) return estimate_change(before, after, risk);
  std::vector<double> differences(pairs);
  for (std::size_t at = 0; at < pairs; ++at)
    differences[at] = after[at].log_seconds - before[at].log_seconds;
  const Estimate effect = trimmed_mean(differences);

  // Both times are the means of the pairs that the trimming kept.
  std::vector<std::size_t> order(pairs);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::size_t at) { return differences[at]; });
  const std::size_t kept = effect.degrees_of_freedom + 1;
  double old_log = 0;
  for (const std::size_t at : std::span(order).subspan((pairs - kept) / 2, kept))
    old_log += before[at].log_seconds / static_cast<double>(kept);
  return with_margin(old_log, old_log + effect.value, effect.margin(risk / cost_of_looking));
}

}  // namespace halobench::bench
