#include "core/statistics.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

namespace halobench::bench {
namespace {

/// The probability that |t| < sqrt(degrees) tan(angle), by the finite series for whole degrees.
double student_within(double angle, int degrees) {
  const double cosine = std::cos(angle);
  const bool is_odd = degrees % 2 == 1;
  double sum = 0;
  double term = is_odd ? cosine : 1;
  for (int power = degrees % 2; power <= degrees - 2; power += 2) {
    sum += term;
    term *= cosine * cosine * (power + 1) / (power + 2);
  }
  return is_odd ? 2 / std::numbers::pi * (angle + std::sin(angle) * sum) : std::sin(angle) * sum;
}

}  // namespace

Summary summarize(std::vector<double> samples) {
  std::ranges::sort(samples);
  const auto quantile = [&](double share) {
    const double position = share * static_cast<double>(samples.size() - 1);
    return std::lerp(samples[static_cast<std::size_t>(std::floor(position))],
                     samples[static_cast<std::size_t>(std::ceil(position))],
                     position - std::floor(position));
  };
  return {samples.front(), quantile(0.25), quantile(0.5), quantile(0.75), samples.back()};
}

std::int64_t samples_for_steady_median(const Summary& pilot) {
  // For normal noise, sigma is the spread / 0.6745, and a median's error is 1.2533 sigma / sqrt(n).
  const double root = 1.96 * 1.2533 * (pilot.spread() / 0.6745) / 0.005;
  return static_cast<std::int64_t>(std::min(root * root, 1e9)) + 1;
}

double student_limit(double risk, int degrees_of_freedom) {
  double low = 0;
  double high = std::numbers::pi / 2;
  for (int halving = 0; halving < 50; ++halving) {
    const double middle = (low + high) / 2;
    (student_within(middle, degrees_of_freedom) < 1 - risk ? low : high) = middle;
  }
  return std::sqrt(degrees_of_freedom) * std::tan(high);
}

Estimate trimmed_mean(std::vector<double> values) {
  std::ranges::sort(values);
  const std::ptrdiff_t dropped = std::ssize(values) / 5;
  const auto kept = static_cast<int>(std::ssize(values) - 2 * dropped);
  const double mean = std::reduce(values.begin() + dropped, values.end() - dropped) / kept;
  if (kept == 1) return {mean, 0, 0};

  // For the error, each dropped value counts as the nearest one that was kept.
  const double least = values[dropped];
  const double most = values[dropped + kept - 1];
  for (double& value : values) value = std::clamp(value, least, most);
  const double centre =
      std::reduce(values.begin(), values.end()) / static_cast<double>(values.size());
  double squares = 0;
  for (const double value : values) squares += (value - centre) * (value - centre);
  return {mean, std::sqrt(squares / kept / (kept - 1)), kept - 1};
}

}  // namespace halobench::bench
