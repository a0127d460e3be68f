#include <gtest/gtest.h>

#include <chrono>
#include <thread>

#include "halobench/halo/plan.hpp"
#include "halobench/input_error.hpp"
#include "reference.hpp"
#include "space.hpp"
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
    const TransportSupport gpu{true, state};
    EXPECT_EQ(gpu.choose(Transport::automatic), Transport::staged);
    for (const Transport transport : {Transport::direct, Transport::datatype}) {
      EXPECT_THROW(std::ignore = gpu.choose(transport), InputError);
      EXPECT_NE(gpu.why_unusable(transport).value_or("").find("HALOBENCH_GPU_AWARE_MPI=1"),
                std::string::npos);
      EXPECT_EQ((TransportSupport{false, state}.choose(transport)), transport);
    }
  }
  for (const GpuAwareMpi state : {yes, forced_on}) {
    EXPECT_EQ((TransportSupport{true, state}.choose(Transport::automatic)), Transport::direct);
    EXPECT_TRUE((TransportSupport{true, state}.why_unusable(Transport::shared)));
  }
}

TEST(GpuAwareMpi, TheLeastAbleRankDecides) {
  const bool is_last = world_rank() == world_size() - 1;
  setenv("HALOBENCH_GPU_AWARE_MPI", is_last ? "0" : "1", 1);
  EXPECT_EQ(TransportSupport::of(MPI_COMM_WORLD).awareness, GpuAwareMpi::forced_off);
  setenv("HALOBENCH_GPU_AWARE_MPI", is_last ? "maybe" : "1", 1);
  EXPECT_THROW(TransportSupport::of(MPI_COMM_WORLD), InputError);
  unsetenv("HALOBENCH_GPU_AWARE_MPI");
}

TEST(Transports, ASumRefusesDatatypes) {
  EXPECT_THROW(HaloPlan(test_space(), cube(8, 4, {}).shape(), MPI_COMM_WORLD,
                        {.transport = Transport::datatype}),
               InputError);
}

TEST(Transports, SharedSendsValuesOnlyBetweenNodes) {
  if (on_gpu) GTEST_SKIP() << "shared windows hold host memory";
  Problem problem = cube(12, 4, {{2, 2, 2}, 2, {true, false, true}});
  for (const auto& [ranks_per_node, memory] :
       {std::pair{2, Memory::own}, {2, Memory::shared}, {4, Memory::own}, {4, Memory::shared}}) {
    problem.memory = memory;
    const PretendNodes nodes(ranks_per_node);
    for (const HaloMethod method : {HaloMethod::fill, HaloMethod::sum_gather}) {
      const HaloOptions options{method, {1, 1, 0}, 1000};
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

// Rank 0 dawdles in one phase, while the others go on to other values.
TEST(Transports, ARankThatRunsAheadSpoilsNothingStillBeingRead) {
  const ExecutionSpace space = test_space();
  const FieldShape shape = cube(8, 4, {{1, 1, 1}}).shape();
  for (const Field& field :
       {Field(space, shape), make_shared_field(space, shape, MPI_COMM_WORLD)}) {
    HaloPlan plan(space, field.shape(), MPI_COMM_WORLD, {HaloMethod::fill});
    double value = 0;
    for (const std::string slow_phase : {"send", "wait", "unpack", "none"}) {
      Kokkos::deep_copy(field.values(), ++value);
      plan.run(space, field, [&](const char* phase) {
        if (phase == slow_phase && world_rank() == 0)
          std::this_thread::sleep_for(std::chrono::milliseconds(30));
      });
      const auto found = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), field.values());
      EXPECT_EQ(std::count(found.data(), found.data() + found.size(), value), shape.size());
    }
  }
}

TEST(BorrowedBoxes, MistakesAreRefused) {
  const ExecutionSpace space = test_space();
  const FieldShape shape = cube(2, 2, {{1, 1, 1}}).shape(0, 1);
  const auto array = allocate_zeros(space, "borrowed", 100);
  const auto borrow = [&](const std::vector<BorrowedBox>& boxes) { return Field(shape, boxes); };
  EXPECT_THROW(borrow({}), InputError);
  EXPECT_THROW(borrow({{nullptr, 4, 16}}), InputError);
  EXPECT_THROW(borrow({{array.data(), 3, 16}}), InputError);
  EXPECT_THROW(borrow({{array.data(), 4, 15}}), InputError);
  EXPECT_THROW(borrow({{array.data(), 4, 16, 0, 2}}), InputError);
  EXPECT_THROW(Layout({{2, 2, 2}}, {{{0, 0, 0}, {1, 1, 1}}}, 2, {2}), InputError);
}

}  // namespace
}  // namespace halobench::test
