#include "compare/regression.hpp"

#include <gtest/gtest.h>

#include <random>

namespace halobench::bench {
namespace {

TEST(Regression, StudentsLimitsAreThoseOfTheTables) {
  EXPECT_NEAR(student_limit(0.05, 1), 12.706, 1e-3);
  EXPECT_NEAR(student_limit(0.05, 4), 2.776, 1e-3);
  EXPECT_NEAR(student_limit(0.01, 7), 3.499, 1e-3);
  EXPECT_NEAR(student_limit(0.05, 1000), 1.962, 1e-3);
}

TEST(Regression, IntervalsHoldTheTrueEffectNineteenTimesInTwenty) {
  std::mt19937 dice(1);
  std::normal_distribution<double> noise;
  int misses = 0;
  double widths = 0;
  for (int trial = 0; trial < 2000; ++trial) {
    const Series cause{0, 0, 0, 0, 1, 1, 1, 1};
    Series control;
    Series outcome;
    for (const double is_new : cause) {
      control.push_back(noise(dice));
      outcome.push_back(5 + 0.2 * is_new + control.back() + 0.01 * noise(dice));
    }
    const Effect fit = fit_effect(outcome, cause, {control, Series(8, 3.0)});
    const double margin = student_limit(0.05, fit.degrees_of_freedom) * fit.standard_error;
    misses += std::abs(fit.size - 0.2) > margin ? 1 : 0;
    widths += margin;
  }
  EXPECT_NEAR(misses, 100, 30);
  EXPECT_LT(widths / 2000, 0.03);
}

}  // namespace
}  // namespace halobench::bench
