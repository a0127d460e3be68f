#include "halobench/grid/box.hpp"

namespace halobench {

void append_difference(const Box& box, const Box& hole, std::vector<Box>& pieces) {
  const Box common = intersection(box, hole);
  if (common.empty()) {
    pieces.push_back(box);
    return;
  }
  Box rest = box;
  for (int axis = 2; axis >= 0; --axis) {
    Box below = rest;
    Box above = rest;
    below.hi[axis] = common.lo[axis] - 1;
    above.lo[axis] = common.hi[axis] + 1;
    if (!below.empty()) pieces.push_back(below);
    if (!above.empty()) pieces.push_back(above);
    rest.lo[axis] = common.lo[axis];
    rest.hi[axis] = common.hi[axis];
  }
}

std::string to_string(const Index3& index) {
  return '(' + std::to_string(index[0]) + ',' + std::to_string(index[1]) + ',' +
         std::to_string(index[2]) + ')';
}

std::string to_string(const Box& box) {
  return to_string(box.lo) + ".." + to_string(box.hi);
}

}  // namespace halobench
