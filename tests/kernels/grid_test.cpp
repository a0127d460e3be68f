#include <gtest/gtest.h>

#include <set>

#include "halobench/halo/census.hpp"
#include "halobench/input_error.hpp"
#include "reference.hpp"

namespace halobench::test {
namespace {

std::vector<int> widths(int length, int max_length) {
  std::vector<int> found;
  for (const Box& box : split_domain({length, 1, 1}, {max_length, 1, 1}))
    found.push_back(box.extent()[0]);
  return found;
}

TEST(Grid, SplitsAsAmrexDoes) {
  EXPECT_EQ(widths(100, 32), (std::vector{28, 24, 24, 24}));
  EXPECT_EQ(widths(33, 32), (std::vector{17, 16}));
  EXPECT_EQ(widths(6, 8), (std::vector{6}));
  EXPECT_EQ(split_domain({4, 4, 4}, {2, 2, 2})[1].lo, (Index3{2, 0, 0}));
}

TEST(Grid, ADomainMayLackDirectionsAndStartAnywhere) {
  EXPECT_EQ(split_domain({6, 4}, {3, 4}, {-3, 7}),
            (std::vector<Box>{{{-3, 7, 0}, {-1, 10, 0}}, {{0, 7, 0}, {2, 10, 0}}}));
  const Problem line{{{6}}, split_domain({6}, {6}), {{2}}};
  EXPECT_EQ(line.shape(0, 1).storage(0).points, (Box{{-2, 0, 0}, {7, 0, 0}}));
  const Problem too_wide{line.domain, line.boxes, {{2, 2}}};
  EXPECT_THROW(std::ignore = too_wide.shape(0, 1), InputError);
  EXPECT_THROW(Layout({{6}, {}}, {{{0, 0}, {5, 1}}}, 1), InputError);
  EXPECT_THROW(split_domain({6, 0, 6}, {6, 6, 6}), InputError);
  EXPECT_THROW(split_domain({6}, {6}, {max_cells_per_side}), InputError);
}

TEST(Grid, BoxesMayLieBeyondAWallOnly) {
  const std::vector<Box> layer{{{0, -4}, {7, -1}}};
  EXPECT_EQ(Layout({{8, 8}, {true, false}}, layer, 2).boxes().size(), 1U);
  EXPECT_THROW(Layout({{8, 8}, {false, true}}, layer, 2), InputError);
}

TEST(Grid, EachRankGetsACompactPieceOfTheCurve) {
  const Index3 n_cell{64, 64, 64};
  const Layout layout({n_cell}, split_domain(n_cell, {8, 8, 8}), 8);
  for (int rank = 0; rank < 8; ++rank) {
    std::set<Index3> octants;
    for (const int box : layout.boxes_of(rank)) {
      const Index3 lo = layout.boxes()[box].lo;
      octants.insert({lo[0] / 32, lo[1] / 32, lo[2] / 32});
    }
    EXPECT_EQ(layout.boxes_of(rank).size(), 64U);
    EXPECT_EQ(octants.size(), 1U);
  }
}

TEST(Grid, RanksAreBalancedByCellsAndMayHaveNoBox) {
  std::vector<Box> boxes{{{0, 0, 0}, {7, 0, 0}}};
  for (int i = 8; i < 16; ++i) boxes.push_back({{i, 0, 0}, {i, 0, 0}});
  const Layout uneven({{16, 1, 1}}, boxes, 2);
  EXPECT_EQ(uneven.boxes_of(0).size(), 1U);
  EXPECT_EQ(uneven.boxes_of(1).size(), 8U);
  const Layout single({{8, 1, 1}}, {boxes[0]}, 2);
  EXPECT_EQ(single.boxes_of(0).size() + single.boxes_of(1).size(), 1U);
}

TEST(Grid, ImpossibleLayoutsAreRefused) {
  const Domain domain{{8, 8, 8}};
  const Box low{{0, 0, 0}, {4, 7, 7}};
  EXPECT_THROW(Layout(domain, {}, 1), InputError);
  EXPECT_THROW(Layout(domain, {low, {{4, 0, 0}, {7, 7, 7}}}, 1), InputError);
  EXPECT_THROW(Layout(domain, {{{0, 0, 0}, {8, 7, 7}}}, 1), InputError);
  EXPECT_THROW(Layout(domain, {{{3, 0, 0}, {2, 7, 7}}}, 1), InputError);
  EXPECT_THROW(Layout(domain, {low}, 0), InputError);
  EXPECT_THROW(split_domain({4096, 4096, 4096}, {1, 1, 1}), InputError);
  const Problem one_cell{{{1, 1, 1}}, {Box{}}, {{1000, 1000, 1000}}};
  EXPECT_THROW(take_census(one_cell.shape(0, 1), {}), InputError);
}

TEST(Grid, PaddingAlignsRowsAndNoPaddingIsDense) {
  Problem problem{{{256, 8, 8}}, split_domain({256, 8, 8}, {128, 8, 8}), {{3, 3, 3}}};
  const FieldShape padded = problem.shape(0, 1);
  problem.field.padding = false;
  const FieldShape dense = problem.shape(0, 1);
  for (const int box : {0, 1}) {
    EXPECT_EQ(padded.storage(box).offset_of(padded.valid(box).lo + Index3{0, 1, 2}) % 8, 4);
    EXPECT_EQ(dense.storage(box).row_stride, 134);
    EXPECT_EQ(dense.storage(box).component_stride, 134 * 14 * 14);
  }
}

}  // namespace
}  // namespace halobench::test
