#include <gtest/gtest.h>

#include <set>
#include <string>

#include "halobench/halo/census.hpp"
#include "halobench/halo/plan.hpp"
#include "halobench/input_error.hpp"
#include "halobench/platform/launch.hpp"
#include "kokkos_spy.hpp"
#include "reference.hpp"
#include "space.hpp"
#include "spies.hpp"

namespace halobench::test {
namespace {

class Contract : public testing::Test {
 protected:
  ExecutionSpace space = test_space();
  Field field{space, cube(16, 4, {{2, 2, 2}}).shape()};

  HaloPlan plan_for(const HaloOptions& options) {
    return {space, field.shape(), MPI_COMM_WORLD, options};
  }
};

TEST_F(Contract, ACallAllocatesNoArray) {
  for (const HaloMethod method : all_methods) {
    HaloPlan plan = plan_for({method});
    plan.run(space, field);
    const KokkosSpy spy;
    plan.run(space, field);
    space.fence();
    EXPECT_EQ(KokkosSpy::allocations, 0U);
  }
}

struct Nothing {
  KOKKOS_FUNCTION void operator()(int /*thread*/) const {}
};

/// Kokkos 5 copies a kernel's label, and SYCL's runtime allocates for each submission.
std::int64_t heap_use_of_a_launch(const ExecutionSpace& space) {
  const std::string label = "a label too long to lie within its string";
  std::int64_t before = 0;
  for (int launch = 0; launch < 2; ++launch) {
    before = heap_allocations();
    Kokkos::parallel_for(label, Range(space, 0, 64), Nothing{});
  }
  return heap_allocations() - before;
}

TEST_F(Contract, AFillOrGatherAddsNoHeapUseToThatOfALaunch) {
  const Field whole(space, cube(16, 8, {{2, 2, 2}}).shape(0, 1));
  for (const HaloMethod method : {HaloMethod::fill, HaloMethod::sum_gather}) {
    HaloPlan plan(space, whole.shape(), MPI_COMM_SELF, {method});
    plan.run(space, whole);
    const std::int64_t before = heap_allocations();
    plan.run(space, whole);
    const std::int64_t of_call = heap_allocations() - before;
    EXPECT_LE(of_call, heap_use_of_a_launch(space));
    space.fence();
  }
}

TEST_F(Contract, StartSendsOneMessageToEachPeerAndDoesTheLocalWork) {
  for (const auto& [method, local] : {std::pair{HaloMethod::fill, "halobench::halo::copy"},
                                      {HaloMethod::sum_gather, "halobench::halo::gather"}}) {
    const bool has_peers = world_size() > 1;
    HaloPlan plan = plan_for({method});
    const KokkosSpy spy;
    take_sends();
    plan.start(space, field);
    std::multiset<int> peers;
    for (const Send& send : take_sends()) peers.insert(send.peer);
    for (int rank = 0; rank < world_size(); ++rank) {
      EXPECT_EQ(peers.count(rank), rank == world_rank() ? 0U : 1U);
    }
    std::vector<std::string> expected{local};
    if (has_peers) expected.insert(expected.begin(), "halobench::halo::pack");
    EXPECT_EQ(KokkosSpy::labels, expected);

    plan.finish(space);
    space.fence();
    // As messages arrive, each may have a launch, and those that need several a last one.
    const auto unpacks = std::erase(KokkosSpy::labels, "halobench::halo::unpack");
    EXPECT_EQ(unpacks > 0, has_peers);
    EXPECT_LE(unpacks, static_cast<std::size_t>(world_size()));
    EXPECT_EQ(KokkosSpy::labels, expected);
  }
}

TEST_F(Contract, MemoryGrowsWithTheValuesExchanged) {
  constexpr std::int64_t bytes_per_value = 40;
  constexpr std::int64_t bytes_per_region = 256;
  for (const Problem& problem :
       {cube(128, 64, {{1, 1, 1}}), cube(32, 4, {{2, 2, 2}, 3}), cube(8, 1, {{1, 1, 1}}),
        cube(32, 16, {{2, 2, 2}, 1, {true, true, true}})}) {
    const FieldShape shape = problem.shape();
    for (const HaloMethod method : {HaloMethod::fill, HaloMethod::sum_gather}) {
      const HaloCensus census = take_census(shape, {method});
      const HaloPlan plan(space, shape, MPI_COMM_WORLD,
                          {.method = method, .schedule = Schedule::gpu});
      EXPECT_LE(plan.device_bytes(),
                bytes_per_value * census.values + bytes_per_region * census.overlaps);
      EXPECT_LE(plan.device_bytes(), census.device_bytes);
    }
  }
}

TEST_F(Contract, MisuseIsRefused) {
  HaloPlan plan = plan_for({});
  EXPECT_THROW(plan.finish(space), std::logic_error);
  EXPECT_THROW(plan.run(space, Field(space, cube(16, 4, {{1, 1, 1}}).shape())), InputError);
  plan.start(space, field);
  EXPECT_THROW(plan.start(space, field), std::logic_error);
  plan.finish(space);
  space.fence();
  EXPECT_THROW(plan_for({.tuning = {.rows_per_thread = 3}}), InputError);
  EXPECT_THROW(HaloPlan(space, cube(16, 8, {}).shape(0, 5), MPI_COMM_WORLD), InputError);
}

TEST_F(Contract, AnErrorOnOneRankThrowsOnAll) {
  const int dst_nghost = world_rank() == world_size() - 1 ? 3 : 0;
  EXPECT_ANY_THROW(plan_for({HaloMethod::sum_gather, {dst_nghost, 0, 0}}));
}

TEST_F(Contract, TwoPlansMayBeInFlightAndFinishInAnyOrder) {
  const Field other(space, field.shape());
  Kokkos::deep_copy(field.values(), 1.0);
  Kokkos::deep_copy(other.values(), 100.0);
  HaloPlan first = plan_for({});
  HaloPlan second = plan_for({});
  first.start(space, field);
  second.start(space, other);
  second.finish(space);
  first.finish(space);
  space.fence();
  const auto ones = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), field.values());
  const auto hundreds = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), other.values());
  for (const int box : field.shape().local_boxes()) {
    const auto corner = field.shape().storage(box).offset_of(field.shape().valid(box).lo);
    EXPECT_EQ(ones(corner), 8);
    EXPECT_EQ(hundreds(corner), 800);
  }
}

}  // namespace
}  // namespace halobench::test
