#include <gtest/gtest.h>

#include <algorithm>

#include "dice.hpp"
#include "halobench/platform/launch.hpp"
#include "reference.hpp"

namespace halobench::test {
namespace {

void expect_all_methods_match(const Problem& problem, HaloOptions options) {
  const Transport transport = options.transport;
  const Values exact_sums =
      reference(problem, {HaloMethod::sum_old, options.dst_nghost}, whole_numbers);
  for (const HaloMethod method : all_methods) {
    options.method = method;
    options.transport = usable(transport, method);
    // Only the published sums are free to choose their order.
    const bool has_free_order = is_sum(method) && method != HaloMethod::sum_gather;
    const Input input = has_free_order ? whole_numbers : wide_range;
    const Values expected = has_free_order ? exact_sums : reference(problem, options, input);
    for (const Schedule schedule : {native_schedule, Schedule::gpu}) {
      options.schedule = schedule;
      EXPECT_EQ(first_difference(run_library(problem, options, input), expected), "")
          << "method " << static_cast<int>(method) << ", schedule " << static_cast<int>(schedule);
    }
  }
}

// One serial order is the reference for sum_gather on every rank count, thread count and back end.
TEST(Halo, RandomLayoutsMatchTheDefinitionBitForBit) {
  for (int seed = 0; seed < 100; ++seed) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    Dice dice(seed);
    Problem problem;
    HaloOptions options;
    const bool writes_ghosts = dice.one_in(2);
    for (int axis = 0; axis < 3; ++axis) {
      problem.domain.n_cell[axis] = dice.between(1, axis == 0 ? 24 : 7);
      problem.domain.periodic[axis] = !dice.one_in(3);
      problem.field.nodal[axis] = dice.one_in(3);
      problem.field.nghost[axis] = dice.between(0, dice.one_in(6) ? 5 : 2);
      options.dst_nghost[axis] = writes_ghosts ? dice.between(0, problem.field.nghost[axis]) : 0;
    }
    problem.boxes = random_boxes(dice, problem.domain.n_cell);
    problem.field.ncomp = dice.one_in(3) ? dice.between(2, 3) : 1;
    problem.field.padding = !dice.one_in(3);
    options.transport = static_cast<Transport>(dice.between(0, 5));
    problem.memory = static_cast<Memory>(dice.between(0, 2));
    if (dice.one_in(3)) options.max_message_bytes = 1000;
    options.tuning = {1 << dice.between(0, 2), dice.between(1, 6), dice.between(-1, 1),
                      dice.one_in(2) ? 1024 : 1 << 20};
    expect_all_methods_match(problem, options);
  }
}

TEST(Halo, RegionsPastSixteenBitsAreSplit) {
  expect_all_methods_match({{{40'000, 1, 1}}, {{{0, 0, 0}, {39'999, 0, 0}}}, {{0, 1, 0}}}, {});
  expect_all_methods_match({{{1, 200, 170}}, {{{0, 0, 0}, {0, 199, 169}}}, {{1, 0, 0}}}, {});
}

TEST(Halo, PointsWithHundredsOfCopies) {
  const Index3 n_cell{2, 1, 1};
  expect_all_methods_match({{n_cell}, split_domain(n_cell, {1, 1, 1}), {{3, 3, 3}}}, {});
}

TEST(Halo, TheOrderSensitiveInputIsSensitiveToOrder) {
  int differences = 0;
  for (int point = 0; point < 100; ++point) {
    const auto copy = [&](int box) { return wide_range({box, {point, 0, 0}, 0}); };
    if (copy(0) + copy(1) + copy(2) + copy(3) != copy(3) + copy(2) + copy(1) + copy(0))
      ++differences;
  }
  EXPECT_GT(differences, 20);
}

}  // namespace
}  // namespace halobench::test
