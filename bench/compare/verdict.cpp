#include "compare/verdict.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "compare/regression.hpp"

namespace halobench::bench {
namespace {

constexpr std::size_t fewest_runs_to_regress = 6;  // on both sides together
constexpr std::size_t runs_per_gauge = 3;
/// What differs between two processes on a quiet machine, such as where their pages lie.
constexpr double process_noise = 0.05;
constexpr double least_margin = 0.01;

/// The most telling first. A weight is about the most that a variant was seen to follow its gauge.
struct Gauge {
  std::array<double, 2> Gauges::* readings;
  double weight;
};
constexpr std::array<Gauge, 3> gauges{
    {{&Gauges::handover, 2}, {&Gauges::copy, 0.5}, {&Gauges::arithmetic, 1}}};

double mean_of(std::span<const RunTime> runs) {
  double sum = 0;
  for (const RunTime& run : runs) sum += run.median;
  return sum / static_cast<double>(runs.size());
}

/// How far two runs of the same code could lie apart, given how the machine differed between them.
double allowance(const RunTime& a, const RunTime& b, bool uses_gauges) {
  double margin = process_noise + std::hypot(a.spread, b.spread);
  if (!uses_gauges || !a.gauges || !b.gauges) return margin;
  for (std::size_t at = 0; at < gauges.size(); ++at) {
    const auto& [low, high] = (*a.gauges)[at];
    const auto& [other_low, other_high] = (*b.gauges)[at];
    margin += gauges[at].weight * std::max(std::abs(low - other_low), std::abs(high - other_high));
  }
  return margin;
}

Effect regress(std::span<const RunTime> before, std::span<const RunTime> after, bool uses_gauges) {
  std::vector<RunTime> runs(before.begin(), before.end());
  runs.insert(runs.end(), after.begin(), after.end());
  uses_gauges = uses_gauges && std::ranges::all_of(
                                   runs, [](const RunTime& run) { return run.gauges.has_value(); });
  std::vector<Series> controls(
      uses_gauges ? std::min(gauges.size(), runs.size() / runs_per_gauge - 1) : 0);
  Series times;
  Series is_new;
  for (const RunTime& run : runs) {
    is_new.push_back(times.size() < before.size() ? 0 : 1);
    times.push_back(run.median);
    for (std::size_t at = 0; at < controls.size(); ++at) {
      const auto [low, high] = run.gauges.value_or(RunTime::Gauges())[at];
      controls[at].push_back((low + high) / 2);
    }
  }
  return fit_effect(times, is_new, controls);
}

}  // namespace

RunTime run_time_of(const Measurement& timed) {
  RunTime run{std::log(timed.per_call.median), timed.per_call.spread, {}};
  if (!timed.gauges) return run;
  RunTime::Gauges readings{};
  for (std::size_t at = 0; at < gauges.size(); ++at) {
    const auto [before, after] = *timed.gauges.*gauges[at].readings;
    readings[at] = {std::log(before), std::log(after)};
    std::ranges::sort(readings[at]);
  }
  run.gauges = readings;
  return run;
}

std::string Change::verdict(double threshold) const {
  const double limit = 1 + threshold;
  if (low > 1 && ratio > limit) return "slower";
  if (high < 1 && ratio < 1 / limit) return "faster";
  return low >= 1 / limit && high <= limit ? "same" : "unclear";
}

Change ChangeEstimator::estimate(std::span<const RunTime> before, std::span<const RunTime> after) {
  double effect = mean_of(after) - mean_of(before);
  double margin = 0;
  if (before.size() + after.size() >= fewest_runs_to_regress) {
    const Effect fit = regress(before, after, is_same_hardware_);
    effect = fit.size;
    margin = std::max(least_margin, critical_value(fit.degrees_of_freedom) * fit.standard_error);
  } else {
    for (const RunTime& old_run : before) {
      for (const RunTime& new_run : after) {
        const double disagreement = std::abs(new_run.median - old_run.median - effect);
        margin = std::max(margin, allowance(old_run, new_run, is_same_hardware_) + disagreement);
      }
    }
  }
  return {std::exp(mean_of(before)), std::exp(mean_of(after)), std::exp(effect),
          std::exp(effect - margin), std::exp(effect + margin)};
}

double ChangeEstimator::critical_value(int degrees_of_freedom) {
  const auto [entry, is_new] = critical_values_.try_emplace(degrees_of_freedom);
  if (is_new)
    entry->second = student_limit(0.05 / static_cast<double>(comparisons_), degrees_of_freedom);
  return entry->second;
}

}  // namespace halobench::bench
