#include <gtest/gtest.h>

#include <cmath>
#include <vector>

#include "halobench/input_error.hpp"
#include "halobench/stencil/compact_derivative.hpp"
#include "reference.hpp"
#include "space.hpp"

namespace halobench::test {
namespace {

constexpr double spacing = 0.5;

double rough_input(int line, int point) {
  return std::sin(whole_numbers({line, {point, 0, 0}, 0}));
}

/// The whole periodic system of one line, by Jacobi iteration.
std::vector<double> solve_by_iteration(int line, int total) {
  const auto u = [&](int point) { return rough_input(line, (point + total) % total); };
  std::vector<double> d(total);
  for (int iteration = 0; iteration < 50; ++iteration) {
    const std::vector<double> old = d;
    for (int j = 0; j < total; ++j) {
      const double near = (u(j - 1) - 2 * u(j) + u(j + 1)) / (spacing * spacing);
      const double far = (u(j - 2) - 2 * u(j) + u(j + 2)) / (4 * spacing * spacing);
      d[j] = (12 * near + 3 * far - 2 * (old[(j + total - 1) % total] + old[(j + 1) % total])) / 11;
    }
  }
  return d;
}

std::vector<double> solve_with_library(const LineOptions& options) {
  const ExecutionSpace space = test_space();
  const int rows = options.points + 2 * options.ghost_rows();
  std::vector<double> input(std::size_t{group_width} * rows * options.groups, std::nan(""));
  for (int line = 0; line < group_width * options.groups; ++line) {
    for (int point = 0; point < options.points; ++point) {
      const int row = line / group_width * rows + options.ghost_rows() + point;
      input[row * group_width + line % group_width] =
          rough_input(line, world_rank() * options.points + point);
    }
  }
  const auto u = upload(space, "input", input);
  const auto d =
      allocate_zeros(space, "output", std::size_t{group_width} * options.points * options.groups);
  CompactDerivative(space, MPI_COMM_WORLD, options).run(space, u.data(), d.data());
  const auto host = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), d);
  return {host.data(), host.data() + host.size()};
}

TEST(CompactDerivative, EveryLayoutSolvesThePeriodicSystemWithTheSameBits) {
  for (const int points : {24, 25, 26, 27}) {
    LineOptions options{GhostLayout::separate, points, 2, spacing};
    const std::vector<double> found = solve_with_library(options);
    double error = 0;
    for (int line = 0; line < group_width * options.groups; line += 5) {
      const std::vector<double> expected = solve_by_iteration(line, points * world_size());
      for (int point = 0; point < points; ++point) {
        const int row = line / group_width * points + point;
        error += std::abs(found[row * group_width + line % group_width] -
                          expected[world_rank() * points + point]);
      }
    }
    EXPECT_LT(error, 1e-11) << points << " points";

    LineOptions as_on_gpu = options;
    as_on_gpu.schedule = Schedule::gpu;
    for (const GhostLayout layout : {GhostLayout::separate, GhostLayout::packed}) {
      as_on_gpu.layout = layout;
      EXPECT_EQ(solve_with_library(as_on_gpu), found);
    }

    options.layout = GhostLayout::packed;
    options.transport = Transport::staged;
    EXPECT_EQ(solve_with_library(options), found);
    if (usable(Transport::datatype, HaloMethod::fill) != Transport::datatype) continue;
    options.layout = GhostLayout::datatype;
    EXPECT_EQ(solve_with_library(options), found);
  }
}

TEST(CompactDerivative, RefusesLinesTooShortToDecouple) {
  EXPECT_THROW(CompactDerivative(test_space(), MPI_COMM_WORLD, {GhostLayout::packed, 15, 1}),
               InputError);
}

}  // namespace
}  // namespace halobench::test
