#pragma once

#include <random>
#include <utility>
#include <vector>

#include "halobench/grid/box.hpp"

namespace halobench::test {

class Dice {
 public:
  explicit Dice(int seed) : engine_(seed) {}

  int between(int lo, int hi) { return lo + static_cast<int>(engine_() % (hi - lo + 1)); }
  bool one_in(int n) { return between(1, n) == 1; }

 private:
  std::mt19937 engine_;
};

/// Splits at random, so that boxes meet in T-junctions; then drops some and shuffles the rest.
inline std::vector<Box> random_boxes(Dice& dice, const Index3& n_cell) {
  std::vector<Box> boxes{{{0, 0, 0}, n_cell - Index3{1, 1, 1}}};
  const auto any_box = [&] { return dice.between(0, static_cast<int>(boxes.size()) - 1); };
  for (int split = dice.between(0, 14); split > 0; --split) {
    Box& lower = boxes[any_box()];
    const int axis = dice.between(0, 2);
    if (lower.lo[axis] == lower.hi[axis]) continue;
    Box upper = lower;
    lower.hi[axis] = dice.between(lower.lo[axis], lower.hi[axis] - 1);
    upper.lo[axis] = lower.hi[axis] + 1;
    boxes.push_back(upper);
  }
  for (Box& box : boxes) std::swap(box, boxes[any_box()]);
  while (boxes.size() > 1 && dice.one_in(2)) boxes.pop_back();
  return boxes;
}

}  // namespace halobench::test
