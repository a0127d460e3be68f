#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <limits>
#include <sstream>
#include <string>

#include "halobench/grid/box.hpp"

// What the checks of the particle kinds share. It uses none of the library's arithmetic.
namespace halobench::bench {

/// The centred B-spline at `x`, in cells, by the recurrence of Cox and de Boor.
struct Spline {
  Spline(double x, int degree) : order(degree) {
    const double shift = order % 2 == 0 ? 0 : 0.5;
    double knot = std::floor(x) + shift;
    if (knot > x) knot -= 1;
    first = static_cast<int>(std::floor(knot)) - order / 2;
    for (int level = 1; level <= order; ++level) {
      double carried = 0;
      for (int k = 0; k < level; ++k) {
        const double share = weights[k] / level;
        weights[k] = carried + (knot + (k + 1) - x) * share;
        carried = (x - (knot + (k + 1 - level))) * share;
      }
      weights[level] = carried;
    }
  }

  [[nodiscard]] int last() const { return first + order; }
  [[nodiscard]] double operator()(int cell) const {
    return cell >= first && cell <= last() ? weights[cell - first] : 0;
  }

  int order;
  int first;
  std::array<double, 4> weights{1};
};

/// A serial sum, and how far any other order of summing may be from it.
struct ExpectedSum {
  double sum = 0;
  double magnitude = 0;
  double terms = 0;

  /// `size` is the term with each of its parts taken as positive.
  void add(double term, double size) {
    sum += term;
    magnitude += size;
    ++terms;
  }

  [[nodiscard]] bool admits(double value) const {
    constexpr double roundings_per_term = 32;
    return std::abs(value - sum) <=
           (terms + roundings_per_term) * std::numeric_limits<double>::epsilon() * magnitude;
  }
};

/// Counts the values that a check refused, and keeps the first as an example.
struct WrongValues {
  std::uint64_t count = 0;
  std::string example;

  void add(const Index3& place, double value, double expected) {
    if (count++ > 0) return;
    std::ostringstream text;
    text.precision(17);
    text << to_string(place) << " is " << value << ", not " << expected;
    example = text.str();
  }
};

/// Empty if no value is wrong, and as many particles were left out as should be.
inline std::string describe_faults(const WrongValues& wrong, std::int64_t left_out,
                                   std::int64_t expected) {
  if (wrong.count > 0) return "wrong values: " + std::to_string(wrong.count) + "; " + wrong.example;
  if (left_out == expected) return "";
  return "it left out " + std::to_string(left_out) + " particles, not " + std::to_string(expected);
}

/// Spoils `bad` of `particles`, evenly spread, in turn in each of the ways that the library
/// rejects.
inline void spoil_if_chosen(std::int64_t particle, std::int64_t particles, std::int64_t bad,
                            double& x, double& weight) {
  const std::int64_t number = particle * bad / particles;
  if (number == (particle + 1) * bad / particles) return;
  constexpr double nan = std::numeric_limits<double>::quiet_NaN();
  constexpr double far_away = -1e9;
  if (number % 3 == 2) {
    weight = nan;
  } else {
    x = number % 3 == 0 ? far_away : nan;
  }
}

}  // namespace halobench::bench
