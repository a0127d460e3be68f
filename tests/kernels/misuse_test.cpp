// Mistakes on some ranks only. Each must give an error or the right values, and never a hang.
#include <gtest/gtest.h>

#include <fstream>
#include <optional>

#include "halobench/deposit/mesh.hpp"
#include "halobench/halo/plan.hpp"
#include "space.hpp"
#include "test_field.hpp"

namespace halobench::test {
namespace {

constexpr std::array all_transports{Transport::automatic, Transport::staged, Transport::direct,
                                    Transport::datatype};

/// The message of the InputError that `work` throws.
template <class Work>
std::string refusal_of(Work work) {
  try {
    work();
  } catch (const InputError& error) {
    return error.what();
  }
  return "no error";
}

std::string parameter_in(const std::string& message) {
  return message.substr(0, message.find_first_of(": "));
}

/// Every rank is a neighbour of every other.
Problem small_cube(Memory memory = Memory::own) {
  Problem problem = cube(8, 4, {{2, 2, 2}, 2});
  problem.memory = memory;
  return problem;
}

class Misuse : public testing::Test {
 protected:
  ExecutionSpace space = test_space();
  bool is_last = world_rank() == world_size() - 1;
};

class MisuseOnRanks : public Misuse {
 protected:
  void SetUp() override {
    if (world_size() == 1) GTEST_SKIP();
  }
};

TEST_F(MisuseOnRanks, ArgumentsThatDifferAreNamedOnEveryRank) {
  using Change = void (*)(Problem&, HaloOptions&);
  const std::vector<std::pair<std::string, Change>> changes{
      {"layout", [](Problem& p, HaloOptions&) { std::swap(p.boxes[1], p.boxes[6]); }},
      {"layout", [](Problem& p, HaloOptions&) { p.domain.periodic[1] = false; }},
      {"nghost", [](Problem& p, HaloOptions&) { p.field.nghost[2] = 1; }},
      {"ncomp", [](Problem& p, HaloOptions&) { p.field.ncomp = 1; }},
      {"nodal", [](Problem& p, HaloOptions&) { p.field.nodal[0] = true; }},
      {"padding", [](Problem& p, HaloOptions&) { p.field.padding = false; }},
      {"precision", [](Problem& p, HaloOptions&) { p.field.precision = Precision::float32; }},
      {"method", [](Problem&, HaloOptions& o) { o.method = HaloMethod::fill; }},
      {"transport", [](Problem&, HaloOptions& o) { o.transport = Transport::staged; }},
      {"dst_nghost", [](Problem&, HaloOptions& o) { o.dst_nghost[0] = 1; }},
      {"active_nghost", [](Problem&, HaloOptions& o) { o.active_nghost = Index3{1, 1, 1}; }},
      {"max_message_bytes", [](Problem&, HaloOptions& o) { o.max_message_bytes = 64; }},
      {"tuning", [](Problem&, HaloOptions& o) { o.tuning.stage_bytes = 2048; }}};
  for (const auto& [name, change] : changes) {
    Problem problem = small_cube();
    HaloOptions options;
    if (is_last) change(problem, options);
    EXPECT_EQ(parameter_in(
                  refusal_of([&] { HaloPlan(space, problem.shape(), MPI_COMM_WORLD, options); })),
              name);
  }
}

TEST_F(MisuseOnRanks, SharedFieldsAndMeshDepositsMustAgreeToo) {
  const FieldShape shape = cube(8, 4, {{2, 2, 2}}).shape();
  EXPECT_THROW(make_shared_field(space, shape.with_components(is_last ? 2 : 1), MPI_COMM_WORLD),
               InputError);
  const MeshOptions options{is_last ? MeshMethod::atomic : MeshMethod::reproducible};
  EXPECT_EQ(parameter_in(refusal_of([&] { MeshDeposit(space, shape, MPI_COMM_WORLD, options); })),
            "method");
  const Field shared = make_shared_field(space, shape, MPI_COMM_WORLD);
  if (!shared.shape().is_shared()) return;
  EXPECT_THROW(HaloPlan(space, is_last ? shape : shared.shape(), MPI_COMM_WORLD), InputError);
}

TEST_F(Misuse, BoxesThatOverlapInMemoryAreRefusedOnEveryRank) {
  const FieldShape shape = cube(8, 2, {{1, 1, 1}}).shape();
  const auto array = allocate_zeros(space, "all", 64 * shape.local_boxes().size());
  std::vector<BorrowedBox> boxes(shape.local_boxes().size());
  // Side by side in x, as parts of one array: their address ranges interleave.
  const auto row = 4 * std::ssize(boxes);
  for (std::size_t at = 0; at < boxes.size(); ++at)
    boxes[at] = {array.data() + 4 * at, row, 4 * row};
  EXPECT_NO_THROW(HaloPlan(space, Field(shape, boxes).shape(), MPI_COMM_WORLD));

  if (is_last) --boxes.back().data;
  const Field overlapping(shape, boxes);
  EXPECT_EQ(parameter_in(refusal_of([&] { HaloPlan(space, overlapping.shape(), MPI_COMM_WORLD); })),
            "boxes");
  const Field field(space, shape);
  HaloPlan pair(space, {shape, shape}, MPI_COMM_WORLD);
  EXPECT_EQ(parameter_in(refusal_of([&] { pair.run(space, {field, field}); })), "boxes");
}

TEST_F(Misuse, AHostPointerIsRefusedInAGpuBuild) {
  const FieldShape shape = cube(2, 2, {}).shape(0, 1);
  std::vector<double> host(8);
  const std::vector<BorrowedBox> boxes{{host.data(), 2, 4}};
  EXPECT_EQ(refusal_of([&] { Field(shape, boxes); }).find("host memory") != std::string::npos,
            on_gpu);
}

TEST_F(Misuse, APlanSurvivesACallThatAllRanksGetWrong) {
  for (const Transport transport : all_transports) {
    const TestField field(small_cube(Memory::shared));
    const HaloOptions options{.method = HaloMethod::fill,
                              .transport = usable(transport, HaloMethod::fill)};
    HaloPlan plan(space, field.get().shape(), MPI_COMM_WORLD, options);
    EXPECT_THROW(plan.run(space, FloatField(space, field.get().shape())), InputError);
    EXPECT_THROW(plan.run(space, field.get().components(1, 2)), InputError);
    EXPECT_THROW(plan.run(space, {field.get(), field.get()}), InputError);
    field.load(wide_range);
    plan.run(space, field.get());
    EXPECT_EQ(first_difference(field.read(), reference(small_cube(), options, wide_range)), "");
  }
}

TEST_F(MisuseOnRanks, AWrongCallOnOneRankThrowsOnAll) {
  for (const Memory memory : {Memory::own, Memory::shared}) {
    for (const Transport transport : all_transports) {
      for (const int first : {1, 2}) {  // another component, and one that is not there
        const TestField field(small_cube(memory));
        HaloPlan plan(
            space, field.get().shape(), MPI_COMM_WORLD,
            {.method = HaloMethod::fill, .transport = usable(transport, HaloMethod::fill)});
        EXPECT_ANY_THROW(plan.run(space, field.get().components(is_last ? first : 0, 1)));
        space.fence();
      }
    }
  }
}

TEST_F(MisuseOnRanks, ARankThatUnwindsPastAPlanHangsNoOther) {
  for (const Memory memory : {Memory::own, Memory::shared}) {
    for (const Transport transport : all_transports) {
      for (const bool starts : {false, true}) {
        const TestField field(small_cube(memory));
        HaloPlan plan(
            space, field.get().shape(), MPI_COMM_WORLD,
            {.method = HaloMethod::fill, .transport = usable(transport, HaloMethod::fill)});
        plan.run(space, field.get());
        const auto run_twice = [&] {
          for (int call = 0; call < 2; ++call) plan.run(space, field.get());
        };
        if (!is_last) {
          EXPECT_THROW(run_twice(), std::runtime_error);
        } else if (starts) {
          plan.start(space, field.get());
        }
        space.fence();
      }
    }
  }
}

TEST_F(Misuse, PlansAndFieldsMayGoInAnyOrder) {
  std::array<std::optional<TestField>, 2> fields;
  std::array<std::optional<HaloPlan>, 2> plans;
  for (const int at : {0, 1}) {
    const TestField& field = fields[at].emplace(small_cube(at == 0 ? Memory::shared : Memory::own));
    field.load(wide_range);
    plans[at].emplace(space, field.get().shape(), MPI_COMM_WORLD).run(space, field.get());
    EXPECT_EQ(first_difference(field.read(), reference(small_cube(), {}, wide_range)), "");
  }
  const int first = world_rank() % 2;
  plans[first].reset();
  fields[1 - first].reset();
  MPI_Barrier(MPI_COMM_WORLD);
}

TEST_F(Misuse, PlansMayStartAndFinishInAnyOrder) {
  const Values expected = reference(small_cube(), {}, wide_range);
  for (const Memory memory : {Memory::own, Memory::shared}) {
    const std::array fields{TestField(small_cube(memory)), TestField(small_cube(memory))};
    std::array plans{HaloPlan(space, fields[0].get().shape(), MPI_COMM_WORLD),
                     HaloPlan(space, fields[1].get().shape(), MPI_COMM_WORLD)};
    for (int round = 0; round < 4; ++round) {
      const int starts = (world_rank() + round) % 2;
      const int finishes = (world_rank() + round / 2) % 2;
      for (const TestField& field : fields) field.load(wide_range);
      for (const int at : {starts, 1 - starts}) plans[at].start(space, fields[at].get());
      for (const int at : {finishes, 1 - finishes}) plans[at].finish(space);
      for (const TestField& field : fields) EXPECT_EQ(first_difference(field.read(), expected), "");
    }
  }
}

TEST_F(Misuse, SharedMemoryHasNoNameToLeaveBehind) {
  const TestField field(small_cube(Memory::shared));
  std::ifstream maps("/proc/self/maps");
  int windows = 0;
  for (std::string line; std::getline(maps, line);) {
    if (line.find("/dev/shm/halobench") == std::string::npos) continue;
    ++windows;
    EXPECT_TRUE(line.ends_with("(deleted)")) << line;
  }
  EXPECT_EQ(windows, field.get().shape().is_shared() ? 1 : 0);
}

// NOLINTBEGIN(bugprone-use-after-move,clang-analyzer-cplusplus.Move)
TEST_F(Misuse, WhatWasMovedFromSaysSo) {
  const Field field(space, cube(8, 4, {{2, 2, 2}}).shape());
  HaloPlan plan(space, field.shape(), MPI_COMM_WORLD);
  const HaloPlan other_plan = std::move(plan);
  EXPECT_THROW(plan.run(space, field), InputError);
  EXPECT_THROW(static_cast<void>(plan.device_bytes()), InputError);
  MeshDeposit deposit(space, field.shape(), MPI_COMM_WORLD);
  const MeshDeposit other_deposit = std::move(deposit);
  EXPECT_THROW(deposit.run(space, {}, field), InputError);
}
// NOLINTEND(bugprone-use-after-move,clang-analyzer-cplusplus.Move)

TEST_F(Misuse, AWrongCommunicatorIsNamed) {
  const FieldShape of_more_ranks = small_cube().shape(world_rank(), world_size() + 1);
  EXPECT_EQ(parameter_in(refusal_of([&] { HaloPlan(space, of_more_ranks, MPI_COMM_WORLD); })),
            "comm");
  EXPECT_EQ(
      parameter_in(refusal_of([&] { make_shared_field(space, of_more_ranks, MPI_COMM_WORLD); })),
      "comm");
  EXPECT_EQ(parameter_in(refusal_of([&] { HaloPlan(space, small_cube().shape(), MPI_COMM_NULL); })),
            "comm");
}

}  // namespace
}  // namespace halobench::test
