#include "run/timing.hpp"

#include <gtest/gtest.h>

#include <chrono>
#include <cmath>
#include <thread>

#include "core/statistics.hpp"

namespace halobench::bench {
namespace {

/// Writes down what happens to it: r for a reset, c for a call, f for a fence.
Timed logged_work(std::string& events, std::int64_t calls_per_reset = unlimited_calls) {
  return {[&events] { events += 'c'; }, [&events] { events += 'f'; },
          [&events, calls_per_reset] {
            events += 'r';
            return calls_per_reset;
          }};
}

class Timings : public testing::Test {
 protected:
  Ranks world{MPI_COMM_WORLD};
  Timer timer{world};
  std::string events;
  Timed work = logged_work(events);
};

TEST_F(Timings, WarmsUpThenFencesEachCall) {
  const Timing timing = timer.measure("a", work, {.calls = 3, .max_seconds = 0});
  EXPECT_EQ(timing.seconds_per_call.size(), 3U);
  EXPECT_EQ(events, "rcfcfcfcfcfcfcfcf");
}

TEST_F(Timings, BatchesHaveOneFenceAndColdOnesAnEviction) {
  const Timed eviction{[&] { events += 'e'; }, no_fence};
  const Timing timing =
      timer.measure("a", work, {.calls = 7, .batch = 3, .cache_eviction = eviction});
  EXPECT_EQ(timing.calls, 7);
  EXPECT_EQ(timing.seconds_per_call.size(), 3U);
  EXPECT_TRUE(events.ends_with("ecccfecccfecf"));
}

TEST_F(Timings, DataIsReloadedBeforeItWouldOverflow) {
  for (const std::int64_t batch : {1, 3, 20}) {
    events.clear();
    work = logged_work(events, 5);
    timer.measure("a", work, {.calls = 40, .max_seconds = 0, .batch = batch});
    std::erase(events, 'f');
    EXPECT_EQ(events.find("cccccc"), std::string::npos) << events;
  }
}

TEST_F(Timings, SlowWorkIsSampledFiveTimes) {
  EXPECT_EQ(timer.measure("a", work, {.max_seconds = 0, .slow_seconds = 0}).calls, 5);
  EXPECT_EQ(events, "rcfcfcfcfcfcfcfcf");
}

// Sleeps give lower bounds only, so a busy machine cannot fail this.
TEST_F(Timings, AllRanksTakeTheSlowestOnesTimeAndOneCount) {
  const std::chrono::milliseconds pause(world.rank() == world.size() - 1 ? 2 : 0);
  work = {[&] { std::this_thread::sleep_for(pause); }, no_fence};
  const Timing timing = timer.measure("a", work, {.max_seconds = 0.05});
  EXPECT_GE(timing.calls, 10);
  EXPECT_EQ(world.max(static_cast<double>(timing.calls)), timing.calls);
  EXPECT_GE(summarize(timing.seconds_per_call).min, 0.002);
}

TEST_F(Timings, RoundsShareTheCallsAndEachStartsFromFreshData) {
  Timing timing;
  for (int round = 0; round < 3; ++round)
    timer.take_round("a", work, {.calls = 7, .max_seconds = 0}, {round, 3}, timing);
  EXPECT_TRUE(timing.is_complete());
  EXPECT_EQ(timing.round_medians.size(), 3U);
  EXPECT_EQ(timing.seconds_per_call.size(), 7U);
  EXPECT_TRUE(
      events.ends_with("cfcfcf"
                       "rcfcfcf"
                       "rcfcfcf"))
      << events;
}

TEST(Statistics, StudentsLimitsAreThoseOfTheTables) {
  EXPECT_NEAR(student_limit(0.05, 1), 12.706, 1e-3);
  EXPECT_NEAR(student_limit(0.05, 4), 2.776, 1e-3);
  EXPECT_NEAR(student_limit(0.01, 7), 3.499, 1e-3);
  EXPECT_NEAR(student_limit(0.05, 1000), 1.962, 1e-3);
}

TEST(Statistics, ATrimmedMeanDropsAFifthAtEachEnd) {
  // Winsorized, these are 2, 2, 3, 4, 4, whose squared deviations add up to 4.
  const Estimate estimate = trimmed_mean({1000, 4, -50, 2, 3});
  EXPECT_DOUBLE_EQ(estimate.value, 3);
  EXPECT_DOUBLE_EQ(estimate.standard_error, std::sqrt(4.0 / (3 * 2)));
  EXPECT_EQ(estimate.degrees_of_freedom, 2);
}

TEST(Statistics, QuartilesIgnoreAnOutlier) {
  const Summary summary = summarize({1000, 4, 1, 2, 3});
  EXPECT_EQ(summary.median, 3);
  EXPECT_DOUBLE_EQ(summary.spread(), 1.0 / 3);
  EXPECT_EQ(summarize({1, 2}).median, 1.5);
}

TEST(Statistics, TwiceTheNoiseTakesFourTimesTheSamples) {
  EXPECT_EQ(samples_for_steady_median({0, 99, 100, 101, 0}), 54);
  EXPECT_EQ(samples_for_steady_median({0, 98, 100, 102, 0}), 213);
}

}  // namespace
}  // namespace halobench::bench
