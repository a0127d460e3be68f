#include "halobench/grid/layout.hpp"

#include <algorithm>
#include <numeric>
#include <string>
#include <utility>

#include "halobench/input_error.hpp"
#include "halobench/platform/fingerprint.hpp"

namespace halobench {
namespace {

/// `sides`, with 1 in the missing directions.
Index3 checked_sides(const std::string& name, Index3 sides, int dimensions) {
  std::fill(sides.begin() + dimensions, sides.end(), 1);
  if (std::ranges::min(sides) < 1 || std::ranges::max(sides) > max_cells_per_side) {
    throw InputError(name + ": " + to_string(sides) + " is impossible; use 1 to " +
                     std::to_string(max_cells_per_side) + " in each direction");
  }
  return sides;
}

int piece_count(int length, int max_length) {
  return (length - 1) / max_length + 1;
}

/// Returns the first cell of each piece, and then `length`.
std::vector<int> cut_points(int length, int max_length) {
  const int pieces = piece_count(length, max_length);
  int unit = 1;
  while (length / unit % 2 == 0 && max_length / unit % 2 == 0) unit *= 2;
  const int units = length / unit;
  std::vector<int> cuts{0};
  for (int piece = 0; piece < pieces; ++piece) {
    cuts.push_back(cuts.back() + unit * (units / pieces + (piece < units % pieces ? 1 : 0)));
  }
  return cuts;
}

void require_inside(const Domain& domain, std::span<const Box> boxes) {
  const Box cells = domain.cells();
  Box allowed = cells;
  for (int axis = 0; axis < domain.dimensions(); ++axis) {
    if (domain.periodic[axis]) continue;
    allowed.lo[axis] = -max_cells_per_side;
    allowed.hi[axis] = max_cells_per_side;
  }
  for (std::size_t number = 0; number < boxes.size(); ++number) {
    const Box& box = boxes[number];
    if (!box.empty() && intersection(box, allowed) == box) continue;
    throw InputError("boxes: box " + std::to_string(number) + ", " + to_string(box) + ", " +
                     (box.empty() ? "is empty; put lo at or below hi"
                                  : "leaves the domain " + to_string(cells) +
                                        " where that has no wall; move it, or change n_cell, "
                                        "domain_lo or periodic"));
  }
}

int floor_divide(int value, int divisor) {
  return value / divisor - (value % divisor < 0 ? 1 : 0);
}

/// x is the fastest direction, so the costly x faces are the last to be cut between ranks.
bool morton_less(const Index3& a, const Index3& b) {
  int deciding = 2;
  int widest = a[2] ^ b[2];
  for (int axis = 1; axis >= 0; --axis) {
    const int difference = a[axis] ^ b[axis];
    const bool has_higher_bit = widest < difference && widest < (widest ^ difference);
    if (has_higher_bit) {
      deciding = axis;
      widest = difference;
    }
  }
  return a[deciding] < b[deciding];
}

double cells_in(const Box& box) {
  const Index3 n = box.extent();
  return static_cast<double>(n[0]) * n[1] * n[2];
}

/// The rank of each box: equal shares of the cells along a Morton curve, to within one box.
std::vector<int> distribute(const Domain& domain, std::span<const Box> boxes, int ranks) {
  std::vector<int> rank_of(boxes.size(), 0);
  if (ranks == 1) return rank_of;

  std::vector<int> curve(boxes.size());
  std::iota(curve.begin(), curve.end(), 0);
  Index3 lowest = domain.lo;
  for (const Box& box : boxes) {
    for (int axis = 0; axis < 3; ++axis) lowest[axis] = std::min(lowest[axis], box.lo[axis]);
  }
  std::ranges::sort(curve, morton_less, [&](int box) { return boxes[box].lo - lowest; });

  double total = 0;
  for (const Box& box : boxes) total += cells_in(box);
  double before = 0;
  for (const int box : curve) {
    const double cells = cells_in(boxes[box]);
    const double middle = before + cells / 2;
    rank_of[box] = std::min(ranks - 1, static_cast<int>(middle * ranks / total));
    before += cells;
  }
  return rank_of;
}

}  // namespace

Box Domain::cells() const {
  const Index3 sides = checked_sides("n_cell", n_cell, dimensions());
  for (int axis = 0; axis < 3; ++axis) {
    const int limit = axis < dimensions() ? max_cells_per_side : 0;
    if (lo[axis] >= -limit && lo[axis] <= limit - sides[axis] + 1) continue;
    throw InputError("domain_lo: " + to_string(lo) + " is impossible; keep the domain within " +
                     std::to_string(max_cells_per_side) + " of 0, and at 0 in a missing direction");
  }
  return {lo, lo + sides - Index3{1, 1, 1}};
}

std::vector<Box> split_domain(const Index3& n_cell, const Index3& max_grid_size, const Index3& lo) {
  const Domain domain{.n_cell = n_cell, .lo = lo};
  const Index3 sides = domain.cells().extent();
  const Index3 most = checked_sides("max_grid_size", max_grid_size, domain.dimensions());
  double count = 1;
  for (int axis = 0; axis < 3; ++axis) count *= piece_count(sides[axis], most[axis]);
  if (count > max_boxes) {
    throw InputError("max_grid_size: " + to_string(max_grid_size) + " makes more than " +
                     std::to_string(max_boxes) + " boxes; raise it or lower n_cell");
  }
  const auto x = cut_points(sides[0], most[0]);
  const auto y = cut_points(sides[1], most[1]);
  const auto z = cut_points(sides[2], most[2]);
  std::vector<Box> boxes;
  boxes.reserve(static_cast<std::size_t>(count));
  for (std::size_t k = 1; k < z.size(); ++k) {
    for (std::size_t j = 1; j < y.size(); ++j) {
      for (std::size_t i = 1; i < x.size(); ++i) {
        const Box box{{x[i - 1], y[j - 1], z[k - 1]}, {x[i] - 1, y[j] - 1, z[k] - 1}};
        boxes.push_back(box.shifted(lo));
      }
    }
  }
  return boxes;
}

Layout::Layout(const Domain& domain, std::vector<Box> boxes, int ranks)
    : domain_(domain), boxes_(std::move(boxes)) {
  index_boxes(ranks);
  assign(distribute(domain_, boxes_, ranks));
}

Layout::Layout(const Domain& domain, std::vector<Box> boxes, int ranks, std::vector<int> rank_of)
    : domain_(domain), boxes_(std::move(boxes)) {
  index_boxes(ranks);
  if (rank_of.size() != boxes_.size() || std::ranges::min(rank_of) < 0 ||
      std::ranges::max(rank_of) >= ranks) {
    throw InputError("rank_of: give each box a rank from 0 to " + std::to_string(ranks - 1));
  }
  assign(std::move(rank_of));
}

void Layout::index_boxes(int ranks) {
  if (ranks < 1) throw InputError("ranks: there are none; use 1 or more");
  if (boxes_.empty() || boxes_.size() > max_boxes) {
    throw InputError("boxes: there are " + std::to_string(boxes_.size()) + "; give 1 to " +
                     std::to_string(max_boxes));
  }
  require_inside(domain_, boxes_);
  tree_ = detail::BoxTree(boxes_);
  require_disjoint();
  boxes_of_.resize(ranks);
}

void Layout::assign(std::vector<int> rank_of) {
  rank_of_ = std::move(rank_of);
  Fingerprint whole;
  whole.add(ranks(), domain_.n_cell, domain_.lo);
  for (int axis = 0; axis < 3; ++axis) whole.add(domain_.period(axis));
  for (int box = 0; box < std::ssize(boxes_); ++box) {
    boxes_of_[rank_of_[box]].push_back(box);
    whole.add(boxes_[box].lo, boxes_[box].hi, rank_of_[box]);
  }
  fingerprint_ = whole.value();
}

void Layout::require_disjoint() const {
  for (int box = 0; box < std::ssize(boxes_); ++box) {
    tree_.for_each_meeting(boxes_[box], [&](int other) {
      if (other == box) return;
      throw InputError("boxes: box " + std::to_string(box) + ", " + to_string(boxes_[box]) +
                       ", overlaps box " + std::to_string(other) + ", " + to_string(boxes_[other]) +
                       "; make them disjoint (hi is included, and counts cells)");
    });
  }
}

Box Layout::periods_meeting(const Box& cells) const {
  Box periods;
  for (int axis = 0; axis < 3; ++axis) {
    if (domain_.period(axis) == 0) continue;
    periods.lo[axis] = floor_divide(cells.lo[axis] - domain_.lo[axis], domain_.n_cell[axis]);
    periods.hi[axis] = floor_divide(cells.hi[axis] - domain_.lo[axis], domain_.n_cell[axis]);
  }
  return periods;
}

}  // namespace halobench
