#include "run/placement.hpp"

#include <gtest/gtest.h>

#include "halobench/input_error.hpp"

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

TEST(Placement, OneRankWithoutAGpuStopsAll) {
  const Ranks world(MPI_COMM_WORLD);
  const Placement own{"node" + std::to_string(world.rank()), {0}, 1, {}, "CUDA_VISIBLE_DEVICES="};
  EXPECT_NO_THROW(require_gpu_on_every_rank(world, own, {1, ""}));
  const std::string last = std::to_string(world.size() - 1);
  try {
    require_gpu_on_every_rank(world, own, {world.size() - 1 - world.rank(), "no device"});
    FAIL();
  } catch (const InputError& error) {
    EXPECT_TRUE(std::string(error.what())
                    .starts_with("rank " + last + " on node" + last +
                                 " sees no GPU (no device; CUDA_VISIBLE_DEVICES=); 1 of"))
        << error.what();
  }
}

}  // namespace
}  // namespace halobench::bench
