#include "compare/verdict.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <random>
#include <vector>

namespace halobench::bench {
namespace {

using enum Change::Verdict;
using Runs = std::vector<RunTime>;

/// A machine whose speed drifts, and on which one run in twenty takes twice as long.
class NoisyMachine {
 public:
  explicit NoisyMachine(double noise) : noise_(noise) {}

  RunTime run(double seconds) {
    drift_ = 0.98 * drift_ + 0.02 * normal_(dice_);
    const double mishap = std::bernoulli_distribution(0.05)(dice_) ? 2 : 1;
    return {std::log(seconds * mishap) + drift_ + noise_ * normal_(dice_)};
  }

  /// Takes turns until there is a verdict, as `ab` does.
  Change::Verdict take_turns(double slowdown, double risk) {
    Runs before;
    Runs after;
    for (int turn = 0; turn < 200; ++turn) {
      if (turn % 2 == 0) before.push_back(run(1));
      after.push_back(run(slowdown));
      if (turn % 2 == 1) before.push_back(run(1));
      const Change::Verdict verdict = estimate_paired_change(before, after, risk).verdict(0.05);
      if (before.size() >= least_pairs && verdict != unclear) return verdict;
    }
    return unclear;
  }

 private:
  double noise_;
  double drift_ = 0;
  std::mt19937 dice_{1};
  std::normal_distribution<double> normal_;
};

TEST(Verdict, SingleRunsThatDifferTwofoldAreOneUnlessTheyAreNoisy) {
  const auto judge = [](RunTime after) {
    return estimate_change(Runs{{0, 0.02}}, Runs{after}, 0.05).verdict(0.1);
  };
  EXPECT_EQ(judge({std::log(2), 0.02}), slower);
  EXPECT_EQ(judge({std::log(0.5), 0.02}), faster);
  EXPECT_EQ(judge({std::log(1.15), 0.02}), unclear);
  EXPECT_EQ(judge({std::log(2), 0.8}), unclear);
  EXPECT_EQ(judge({std::log(2), 0.02, true}), unclear);
}

TEST(Verdict, ASlowdownIsNeverCalledFaster) {
  std::mt19937 dice(2);
  std::uniform_real_distribution<double> share;
  for (int trial = 0; trial < 500; ++trial) {
    Runs before(1 + dice() % 12);
    Runs after(before.size());
    for (RunTime& run : before) run = {-share(dice)};
    for (RunTime& run : after) run = {3 * share(dice)};
    for (const auto estimate : {estimate_change, estimate_paired_change}) {
      const Change change = estimate(before, after, 0.05);
      ASSERT_GT(change.ratio(), 1);
      ASSERT_NE(change.verdict(0), faster);
    }
  }
}

TEST(Verdict, IntervalsHoldTheTrueRatioNineteenTimesInTwenty) {
  std::mt19937 dice(1);
  std::normal_distribution<double> noise(0, 0.05);
  int misses = 0;
  for (int trial = 0; trial < 2000; ++trial) {
    Runs before(10);
    Runs after(15);
    for (RunTime& run : before) run = {noise(dice)};
    for (RunTime& run : after) run = {std::log(1.2) + 2 * noise(dice)};
    const Change change = estimate_change(before, after, 0.05);
    misses += change.low > 1.2 || change.high < 1.2 ? 1 : 0;
  }
  EXPECT_NEAR(misses, 100, 35);
}

TEST(Verdict, TakingTurnsRarelyRaisesAFalseAlarmAndCatchesATenth) {
  constexpr int rows = 10;
  NoisyMachine machine(0.05);
  int false_alarms = 0;
  int caught = 0;
  for (int row = 0; row < 20 * rows; ++row) {
    const Change::Verdict verdict = machine.take_turns(1, 0.05 / rows);
    false_alarms += verdict == slower || verdict == faster ? 1 : 0;
    caught += machine.take_turns(1.1, 0.05 / rows) == slower ? 1 : 0;
  }
  EXPECT_LE(false_alarms, 1);
  EXPECT_GE(caught, 19 * rows);
}

}  // namespace
}  // namespace halobench::bench
