// Faults that users of other codes met. Each test names the public report.
#include <gtest/gtest.h>
#include <mpi.h>

#include <limits>

#include "halobench/halo/census.hpp"
#include "halobench/input_error.hpp"
#include "halobench/messages/detail/connection.hpp"
#include "reference.hpp"
#include "spies.hpp"

namespace halobench::test {
namespace {

constexpr Flags3 all{true, true, true};
constexpr Flags3 none{};
constexpr std::array sums{HaloMethod::sum_old, HaloMethod::sum_atomic,
                          HaloMethod::sum_deterministic, HaloMethod::sum_gather};

Problem split(const Index3& n_cell, int max_grid_size, const Flags3& periodic,
              const FieldOptions& field) {
  return {{n_cell, periodic},
          split_domain(n_cell, {max_grid_size, max_grid_size, max_grid_size}),
          field};
}

void expect_definition(const Problem& problem, const HaloOptions& options) {
  EXPECT_EQ(first_difference(run_library(problem, options, whole_numbers),
                             reference(problem, options, whole_numbers)),
            "");
}

/// Checked on the one rank that holds the site.
void expect_value(const Values& values, const Site& site, double expected) {
  int holders = values.contains(site) ? 1 : 0;
  if (holders == 1) {
    EXPECT_EQ(values.at(site), expected) << to_string(std::get<1>(site));
  }
  MPI_Allreduce(MPI_IN_PLACE, &holders, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
  EXPECT_EQ(holders, 1);
}

Input unit_charge_at(const Site& charged) {
  return [charged](const Site& site) { return site == charged ? 1.0 : 0.0; };
}

// AMReX-Codes/amrex#665
TEST(HardCases, ThinPeriodicNodalDomainLeavesNoGhostUnfilled) {
  for (const Problem& problem : {split({64, 1, 1}, 32, all, {{2, 2, 2}, 1, all}),
                                 split({1, 1, 1}, 1, all, {{3, 3, 3}, 1, all})}) {
    const FieldShape shape = problem.shape();
    const auto nan_in_ghosts = [&](const Site& site) {
      const Box point{std::get<1>(site), std::get<1>(site)};
      const bool is_ghost = intersection(point, shape.valid(std::get<0>(site))).empty();
      return is_ghost ? std::numeric_limits<double>::quiet_NaN() : 7.0;
    };
    for (const auto& entry : run_library(problem, {HaloMethod::fill}, nan_in_ghosts)) {
      EXPECT_EQ(entry.second, 7.0);
    }
  }
}

// AMReX-Codes/amrex#5731
TEST(HardCases, SumReachesImagesTwoPeriodsApart) {
  const Problem problem = split({4, 4, 4}, 4, all, {{3, 3, 3}});
  for (const HaloMethod method : sums) {
    const Values values =
        run_library(problem, {method, {3, 3, 3}}, unit_charge_at({0, {-3, 0, 0}, 0}));
    expect_value(values, {0, {5, 0, 0}, 0}, 1);
  }
}

// AMReX-Codes/amrex#5785
TEST(HardCases, ThePeriodOfNodalDataIsTheCellCount) {
  constexpr Flags3 x_only{true, false, false};
  const Values values = run_library(split({4, 4, 4}, 4, x_only, {{1, 1, 1}, 1, x_only}),
                                    {HaloMethod::fill}, whole_numbers);
  expect_value(values, {0, {-1, 0, 0}, 0}, whole_numbers({0, {3, 0, 0}, 0}));
}

// BLAST-WarpX/warpx#3900
TEST(HardCases, GhostsBeyondAWallAreSummedButNotFilled) {
  const Problem problem = split({8, 4, 4}, 4, none, {{1, 1, 1}});
  const Site left{0, {4, -1, 0}, 0};
  const Site right{1, {4, -1, 0}, 0};
  for (const HaloMethod method : sums) {
    const Values values = run_library(problem, {method, {1, 1, 1}}, whole_numbers);
    expect_value(values, left, whole_numbers(left) + whole_numbers(right));
    expect_value(values, right, whole_numbers(left) + whole_numbers(right));
  }
  expect_value(run_library(problem, {HaloMethod::fill}, whole_numbers), left, whole_numbers(left));
}

// BLAST-WarpX/warpx#583
TEST(HardCases, CopiesOfASharedNodeAgreeAfterTheDefaultSum) {
  constexpr std::array held{1e16, 1.0, -1e16, 1.0};
  const Values values = run_library(split({2, 2, 1}, 1, none, {{0, 0, 0}, 1, all}), {},
                                    [&](const Site& site) { return held[std::get<0>(site)]; });
  for (int box = 0; box < 4; ++box) expect_value(values, {box, {1, 1, 0}, 0}, 1);
}

// AMReX-Codes/amrex#1383
TEST(HardCases, UncoveredGhostsOfAnLShapeKeepTheirOwnValues) {
  const Problem problem{{{12, 12, 4}, {true, true, false}},
                        {{{0, 0, 0}, {3, 11, 3}}, {{4, 0, 0}, {11, 3, 3}}},
                        {{2, 2, 2}, 1, all}};
  for (const HaloMethod method : {HaloMethod::fill, HaloMethod::fill_sync}) {
    const Values values = run_library(problem, {method}, whole_numbers);
    for (const Site& site : {Site{0, {-1, 11, 0}, 0}, Site{1, {11, -1, 0}, 0}}) {
      expect_value(values, site, whole_numbers(site));
    }
  }
}

// Hi-PACE/hipace#1064
TEST(HardCases, ChargeInACornerGhostReachesTheOppositeCell) {
  const Problem problem = split({4, 4, 1}, 4, {true, true, false}, {{2, 2, 0}});
  for (const HaloMethod method : sums) {
    const Values values = run_library(problem, {method}, unit_charge_at({0, {-1, -1, 0}, 0}));
    expect_value(values, {0, {3, 3, 0}, 0}, 1);
    expect_value(values, {0, {3, 2, 0}, 0}, 0);
  }
}

// AMReX-Codes/amrex#642
TEST(HardCases, AMessageOfTwoGibibytesIsCountedExactly) {
  const Problem problem{
      {{2, 4096, 4096}, none}, split_domain({2, 4096, 4096}, {1, 4096, 4096}), {{1, 0, 0}, 16}};
  const HaloCensus census = take_census(problem.shape(0, 2), {HaloMethod::fill});
  EXPECT_EQ(census.messages_sent, 1);
  EXPECT_EQ(census.bytes_sent, std::int64_t{1} << 31);
  EXPECT_LT(HaloOptions().max_message_bytes, census.bytes_sent);
}

TEST(HardCases, LongMessagesTravelInPieces) {
  const Problem problem = split({16, 16, 8}, 8, all, {{2, 2, 2}, 2});
  for (const Transport transport : {Transport::staged, Transport::direct, Transport::datatype}) {
    for (const HaloMethod method : all_methods) {
      if (usable(transport, method) != transport) continue;
      take_sends();
      expect_definition(problem,
                        {.method = method, .max_message_bytes = 1024, .transport = transport});
      std::int64_t bytes = 0;
      for (const Send& send : take_sends()) {
        EXPECT_LE(send.bytes, 1024);
        if (send.tag != detail::closing_tag) bytes += send.bytes;
      }
      EXPECT_EQ(bytes, 2 * take_census(problem.shape(), {method}).bytes_sent);  // two calls
    }
  }
}

// AMReX-Codes/amrex#3453
TEST(HardCases, BoxesPastThirtyOneBitsAreCountedExactly) {
  for (const auto& [n, ncomp] : {std::pair<std::int64_t, int>{1291, 1}, {1024, 2}}) {
    const auto side = static_cast<int>(n);
    const FieldShape shape =
        split({side, side, side}, side, all, {{1, 1, 1}, ncomp, none, false}).shape(0, 1);
    const std::int64_t stored = (n + 2) * (n + 2) * (n + 2) * ncomp;
    EXPECT_EQ(shape.size(), stored);
    EXPECT_EQ(shape.storage(0).offset_of({side, side, side}, ncomp - 1), stored - 1);
    EXPECT_EQ(take_census(shape, {}).values, stored - n * n * n * ncomp);
  }
  EXPECT_THROW(std::ignore = split({70'000, 70'000, 1}, 70'000, all, {}).shape(0, 1), InputError);
}

// parthenon-hpc-lab/parthenon#448
TEST(HardCases, TagsStayWithinMpisGuaranteeWithThousandsOfBoxes) {
  take_sends();
  expect_definition(split({16, 16, 16}, 1, all, {{1, 1, 1}}), {});
  const std::vector<Send> sends = take_sends();
  EXPECT_EQ(sends.empty(), world_size() == 1);
  for (const Send& send : sends) EXPECT_LE(send.tag, 32767);
}

}  // namespace
}  // namespace halobench::test
