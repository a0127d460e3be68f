#include "run/placement.hpp"

#include <gtest/gtest.h>

namespace halobench::bench {
namespace {

TEST(Placement, RanksDivideTheCoresThatTheyShare) {
  const Placement shared{"a", {0, 1, 2, 3, 4, 5}};
  const Placement apart{"a", {6, 7}};
  const std::vector node{shared, shared, apart};
  EXPECT_EQ(fair_thread_count(shared, node), 3);
  EXPECT_EQ(fair_thread_count(apart, node), 2);
  EXPECT_EQ(fair_thread_count(apart, {apart, apart, apart}), 1);
}

TEST(Placement, MoreThreadsThanCoresIsCrowded) {
  const Placement one{"a", {0, 1}, 1};
  const Placement two{"a", {0, 1}, 2};
  EXPECT_FALSE(is_crowded(one, {one, one}));
  EXPECT_FALSE(is_crowded(two, {two, {"a", {2, 3}, 2}}));
  EXPECT_TRUE(is_crowded(one, {one, two}));
}

TEST(Placement, GpusAreCountedByHostAndBus) {
  const auto on = [](const char* host, const char* bus) {
    return Placement{host, {0}, 1, Gpu{"H100", bus}}.serialize();
  };
  EXPECT_EQ(
      count_gpus(Placement::deserialize({on("a", "1"), on("a", "1"), on("a", "2"), on("b", "1")})),
      3);
  EXPECT_EQ(count_gpus({{"a", {0}}}), 0);
}

}  // namespace
}  // namespace halobench::bench
