#include <gtest/gtest.h>

#include <algorithm>
#include <vector>

#include "dice.hpp"
#include "halobench/deposit/detail/mesh/runs.hpp"

namespace halobench::test {
namespace {

// A race between two runs would show only now and then in a sum, so the cuts are checked
// themselves.
TEST(MeshRuns, TakeEachParticleOnceAndOwnOnlyWhatNoOtherReaches) {
  int owned = 0;
  for (int seed = 0; seed < 300; ++seed) {
    Dice dice(seed);
    std::vector<int> zones(dice.between(0, 200));
    const int last_zone = dice.between(0, 60);
    for (int& zone : zones) zone = dice.between(0, last_zone);
    std::ranges::sort(zones);
    const int particles = static_cast<int>(zones.size());
    const detail::Runs runs{dice.between(1, 9), particles, zones.data(), dice.between(0, 3)};
    int taken = 0;
    for (int number = 0; number < runs.count; ++number) {
      const auto [begin, own_begin, own_end, end] = runs[number];
      ASSERT_TRUE(std::ranges::is_sorted(std::vector{begin, own_begin, own_end, end})) << seed;
      ASSERT_EQ(begin, taken) << seed;
      taken = end;
      for (int own = own_begin; own < own_end; ++own, ++owned) {
        EXPECT_TRUE(begin == 0 || zones[own] - zones[begin - 1] > runs.reach) << seed;
        EXPECT_TRUE(end == particles || zones[end] - zones[own] > runs.reach) << seed;
      }
    }
    EXPECT_EQ(taken, particles) << seed;
  }
  EXPECT_GT(owned, 10'000);
}

}  // namespace
}  // namespace halobench::test
