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

TEST(GpuChoice, FollowsTheLocalRankThroughKokkossList) {
  for (int rank = 0; rank < 8; ++rank) {
    EXPECT_EQ(choose_gpu({.local_rank = rank}, {4, ""}).ordinal, rank % 4);
    const GpuChoice reversed = choose_gpu({.listed = "3,2,1,0", .local_rank = rank}, {4, ""});
    EXPECT_EQ(std::tuple(reversed.device_id, reversed.ordinal, reversed.error),
              std::tuple(rank % 4, 3 - rank % 4, ""));
  }
  EXPECT_EQ(choose_gpu({"3, 1", "1", 0}, {4, ""}).ordinal, 1);
}

TEST(GpuChoice, NamesWhatAsksForAGpuThatIsNotThere) {
  EXPECT_EQ(choose_gpu({}, {0, "no driver"}).error, "no driver");
  for (const char* listed : {"3,2,1,0", "", "-1", "0,first"}) {
    EXPECT_TRUE(choose_gpu({listed}, {1, ""}).error.starts_with("KOKKOS_VISIBLE_DEVICES"))
        << listed;
  }
  for (const char* id : {"2", "-1", "one", "0,1"})
    EXPECT_TRUE(choose_gpu({"3,1", id}, {4, ""}).error.starts_with("Kokkos's device id")) << id;
}

TEST(Placement, OneRankWithoutAGpuStopsAll) {
  const Ranks world(MPI_COMM_WORLD);
  const Placement own{"node" + std::to_string(world.rank()), {0}, 1, {}, "CUDA_VISIBLE_DEVICES="};
  EXPECT_NO_THROW(require_gpu_on_every_rank(world, own, ""));
  const std::string last = std::to_string(world.size() - 1);
  try {
    require_gpu_on_every_rank(world, own, world.rank() == world.size() - 1 ? "no device" : "");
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
