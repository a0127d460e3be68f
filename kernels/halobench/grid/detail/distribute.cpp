#include "halobench/grid/detail/distribute.hpp"

#include <algorithm>
#include <numeric>

namespace halobench::detail {
namespace {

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

}  // namespace

std::vector<int> distribute(std::span<const Box> boxes, int ranks) {
  std::vector<int> rank_of(boxes.size(), 0);
  if (ranks == 1) return rank_of;

  std::vector<int> curve(boxes.size());
  std::iota(curve.begin(), curve.end(), 0);
  std::ranges::sort(curve, morton_less, [&](int box) -> const Index3& { return boxes[box].lo; });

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

}  // namespace halobench::detail
