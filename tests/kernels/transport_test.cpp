#include <gtest/gtest.h>

#include <chrono>
#include <thread>

#include "halobench/halo/plan.hpp"
#include "halobench/input_error.hpp"
#include "reference.hpp"
#include "spies.hpp"

namespace halobench::test {
namespace {

using Library = MpiEvidence::Library;

TEST(GpuAwareMpi, EachLibraryIsBelievedAsFarAsItCanBe) {
  using enum GpuAwareMpi;
  EXPECT_EQ(judge({Library::open_mpi, 4, true}), unknown);
  EXPECT_EQ(judge({Library::open_mpi, 5, true}), yes);
  EXPECT_EQ(judge({Library::open_mpi, 5, false}), no);
  EXPECT_EQ(judge({Library::open_mpi, 5}), unknown);
  EXPECT_EQ(judge({Library::mpich, 0, true}), yes);
  EXPECT_EQ(judge({Library::mpich, 0, false, "1"}), no);
  EXPECT_EQ(judge({Library::cray_mpich, 0, {}, "1"}), yes);
  EXPECT_EQ(judge({Library::cray_mpich, 0, true, ""}), no);
  EXPECT_EQ(judge({Library::other, 0, {}, "", "1"}), forced_on);
  EXPECT_EQ(judge({Library::cray_mpich, 0, {}, "1", "0"}), forced_off);
  EXPECT_THROW(judge({Library::other, 0, {}, "", "yes"}), InputError);
}

// lammps/lammps#4027
TEST(GpuAwareMpi, DevicePointersGoOnlyToAnMpiKnownToTakeThem) {
  using enum GpuAwareMpi;
  for (const GpuAwareMpi state : {no, unknown, forced_off}) {
    const Fabric gpu{true, state};
    EXPECT_EQ(gpu.choose(Transport::automatic), Transport::staged);
    for (const Transport transport : {Transport::direct, Transport::datatype}) {
      EXPECT_THROW(std::ignore = gpu.choose(transport), InputError);
      EXPECT_NE(gpu.obstacle(transport).value_or("").find("HALOBENCH_GPU_AWARE_MPI=1"),
                std::string::npos);
      EXPECT_EQ((Fabric{false, state}.choose(transport)), transport);
    }
  }
  for (const GpuAwareMpi state : {yes, forced_on}) {
    EXPECT_EQ((Fabric{true, state}.choose(Transport::automatic)), Transport::direct);
    EXPECT_TRUE((Fabric{true, state}.obstacle(Transport::shared)));
  }
}

TEST(GpuAwareMpi, TheLeastAbleRankDecides) {
  const bool is_last = world_rank() == world_size() - 1;
  setenv("HALOBENCH_GPU_AWARE_MPI", is_last ? "0" : "1", 1);
  EXPECT_EQ(Fabric::of(MPI_COMM_WORLD).awareness, GpuAwareMpi::forced_off);
  setenv("HALOBENCH_GPU_AWARE_MPI", is_last ? "maybe" : "1", 1);
  EXPECT_THROW(Fabric::of(MPI_COMM_WORLD), InputError);
  unsetenv("HALOBENCH_GPU_AWARE_MPI");
}

TEST(Transports, ASumRefusesDatatypes) {
  EXPECT_THROW(HaloPlan(ExecutionSpace(), cube(8, 4, {}).shape(), MPI_COMM_WORLD,
                        {.transport = Transport::datatype}),
               InputError);
}

TEST(Transports, SharedSendsValuesOnlyBetweenNodes) {
  if (on_gpu) GTEST_SKIP() << "shared windows hold host memory";
  const Problem problem = cube(12, 4, {{2, 2, 2}, 2});
  for (const int ranks_per_node : {2, 4}) {
    const PretendNodes nodes(ranks_per_node);
    for (const HaloMethod method : {HaloMethod::fill, HaloMethod::sum_gather}) {
      const HaloOptions options{.method = method, .max_message_bytes = 1000};
      take_sends();
      EXPECT_EQ(first_difference(run_library(problem, options, wide_range),
                                 reference(problem, options, wide_range)),
                "");
      for (const Send& send : take_sends()) {
        const bool is_near = send.peer / ranks_per_node == world_rank() / ranks_per_node;
        EXPECT_LE(send.bytes, is_near ? 8 : 1000);
      }
    }
  }
}

TEST(Transports, ARankThatRunsAheadSpoilsNoBufferStillBeingRead) {
  const ExecutionSpace space;
  const FieldShape shape = cube(8, 4, {{1, 1, 1}}).shape();
  const Field first(space, shape);
  const Field second(space, shape);
  Kokkos::deep_copy(first.values(), 1.0);
  Kokkos::deep_copy(second.values(), 2.0);
  HaloPlan plan(space, shape, MPI_COMM_WORLD, {HaloMethod::fill});
  plan.run(space, first, [](const std::string& phase) {
    if (phase == "wait" && world_rank() == 0)
      std::this_thread::sleep_for(std::chrono::milliseconds(50));
  });
  plan.run(space, second);
  const auto ones = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), first.values());
  EXPECT_EQ(std::count(ones.data(), ones.data() + ones.size(), 1.0), shape.size());
}

}  // namespace
}  // namespace halobench::test
