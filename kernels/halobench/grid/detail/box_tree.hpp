#pragma once

#include <span>
#include <vector>

#include "halobench/grid/box.hpp"

namespace halobench::detail {

/// A bounding-volume tree: finds the boxes that meet a region without visiting the others,
/// however unequal their sizes.
class BoxTree {
 public:
  BoxTree() = default;
  explicit BoxTree(std::span<const Box> boxes);

  /// Calls `visit(number, extras...)` for each box that meets `region`, in no stated order.
  template <class Visit, class... Extras>
  void for_each_meeting(const Box& region, Visit visit, const Extras&... extras) const {
    for (std::size_t at = 0; at < nodes_.size();) {
      const Node& node = nodes_[at];
      if (intersection(node.bounds, region).empty()) {
        at += node.subtree_size;
        continue;
      }
      if (node.subtree_size == 1) visit(node.box, extras...);
      ++at;
    }
  }

 private:
  struct Node {
    Box bounds;
    int subtree_size;
    int box;  // of a leaf
  };

  void append_subtree(std::span<Node> leaves);

  std::vector<Node> nodes_;  // depth first
};

}  // namespace halobench::detail
