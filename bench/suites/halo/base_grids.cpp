#include "suites/halo/base_grids.hpp"

#include <algorithm>
#include <string>

#include "halobench/input_error.hpp"

namespace halobench::bench {
namespace {

std::vector<Box> split_each(const std::vector<Box>& boxes, const Index3& size) {
  std::vector<Box> pieces;
  for (const Box& box : boxes)
    std::ranges::copy(split_domain(box.extent(), size, box.lo), std::back_inserter(pieces));
  return pieces;
}

}  // namespace

std::vector<Box> split_for_ranks(const Domain& domain, const Index3& max_grid_size,
                                 const Index3& blocking_factor, int ranks) {
  const Index3 sides = domain.cells().extent();
  Index3 size{};
  for (int axis = 0; axis < 3; ++axis) {  // boxes are even where the domain is
    const int most =
        sides[axis] % 2 == 0 ? std::max(max_grid_size[axis] / 2 * 2, 2) : max_grid_size[axis];
    size[axis] = std::min(most, sides[axis]);
  }
  std::vector<Box> boxes = split_domain(domain.n_cell, size, domain.lo);
  while (std::ssize(boxes) < ranks) {
    int chosen = -1;
    for (int axis = 0; axis < domain.dimensions(); ++axis) {
      const bool can_halve = size[axis] > 1 && size[axis] / 2 % blocking_factor[axis] == 0;
      if (can_halve && (chosen < 0 || size[axis] >= size[chosen])) chosen = axis;
    }
    if (chosen < 0) break;
    size[chosen] /= 2;
    boxes = split_each(boxes, size);
  }
  return boxes;
}

std::vector<Box> split_evenly(const Domain& domain, const Index3& counts) {
  const Index3 sides = domain.cells().extent();
  if (std::ranges::min(sides - counts) < 0 || 1.0 * counts[0] * counts[1] * counts[2] > max_boxes) {
    throw InputError("numprocs: " + to_string(counts) + " is too many; use up to n_cell, and " +
                     std::to_string(max_boxes) + " in all");
  }
  const auto start_of = [&](const Index3& place) {
    Index3 start = domain.lo;
    for (int axis = 0; axis < 3; ++axis)
      start[axis] += place[axis] * (sides[axis] / counts[axis]) +
                     std::min(place[axis], sides[axis] % counts[axis]);
    return start;
  };
  constexpr Index3 one{1, 1, 1};
  std::vector<Box> boxes;
  for_each_tile({{}, counts - one}, {}, one, [&](const Box& place) {
    boxes.push_back({start_of(place.lo), start_of(place.lo + one) - one});
  });
  return boxes;
}

}  // namespace halobench::bench
