#include "compare/regression.hpp"

#include <cmath>
#include <numbers>
#include <numeric>

namespace halobench::bench {
namespace {

double dot(const Series& a, const Series& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

Series without(const Series& direction, Series series) {
  const double share = dot(series, direction) / dot(direction, direction);
  for (std::size_t at = 0; at < series.size(); ++at) series[at] -= share * direction[at];
  return series;
}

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

Effect fit_effect(Series outcome, Series cause, std::vector<Series> controls) {
  constexpr double negligible = 1e-12;
  int degrees = static_cast<int>(outcome.size()) - 1;
  controls.emplace(controls.begin(), outcome.size(), 1.0);
  for (auto control = controls.begin(); control != controls.end(); ++control) {
    if (dot(*control, *control) < negligible) continue;
    const Series rest = without(*control, cause);
    if (dot(rest, rest) < negligible) continue;
    cause = rest;
    outcome = without(*control, outcome);
    for (auto later = control + 1; later != controls.end(); ++later)
      *later = without(*control, *later);
    --degrees;
  }
  const Series residuals = without(cause, outcome);
  return {dot(outcome, cause) / dot(cause, cause),
          std::sqrt(dot(residuals, residuals) / degrees / dot(cause, cause)), degrees};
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

}  // namespace halobench::bench
