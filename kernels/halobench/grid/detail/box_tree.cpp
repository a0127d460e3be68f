#include "halobench/grid/detail/box_tree.hpp"

#include <algorithm>

namespace halobench::detail {

BoxTree::BoxTree(std::span<const Box> boxes) {
  std::vector<Node> leaves;
  leaves.reserve(boxes.size());
  for (const Box& box : boxes) leaves.push_back({box, 1, static_cast<int>(leaves.size())});
  nodes_.reserve(2 * leaves.size());
  if (!leaves.empty()) append_subtree(leaves);
}

void BoxTree::append_subtree(std::span<Node> leaves) {
  if (leaves.size() == 1) {
    nodes_.push_back(leaves.front());
    return;
  }
  Box bounds = leaves.front().bounds;
  Index3 last_lo = bounds.lo;
  for (const Node& leaf : leaves) {
    for (int axis = 0; axis < 3; ++axis) {
      bounds.lo[axis] = std::min(bounds.lo[axis], leaf.bounds.lo[axis]);
      bounds.hi[axis] = std::max(bounds.hi[axis], leaf.bounds.hi[axis]);
      last_lo[axis] = std::max(last_lo[axis], leaf.bounds.lo[axis]);
    }
  }
  nodes_.push_back({bounds, static_cast<int>(2 * leaves.size() - 1), -1});

  // Splits along the axis where the boxes' corners spread most. Their bounds would mislead: long
  // parallel boxes cannot be separated along their length.
  const Index3 spread = last_lo - bounds.lo;
  const auto axis = std::ranges::max_element(spread) - spread.begin();
  const std::size_t half = leaves.size() / 2;
  std::ranges::nth_element(leaves, leaves.begin() + static_cast<std::ptrdiff_t>(half), {},
                           [axis](const Node& leaf) { return leaf.bounds.lo[axis]; });
  append_subtree(leaves.first(half));
  append_subtree(leaves.subspan(half));
}

}  // namespace halobench::detail
