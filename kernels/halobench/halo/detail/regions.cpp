#include "halobench/halo/detail/regions.hpp"

#include <algorithm>

namespace halobench::detail {

void RegionList::add(AxisOrder order, const Box& box_cells, const Box& points,
                     std::span<const Place> places) {
  const Box whole = order(points);
  Index3 size{max_side, std::min(whole.extent()[1], max_side), max_side};
  for (const Place& place : places) {
    const auto strides = order(place.strides);
    for (int axis = 0; axis < 3; ++axis) {  // each axis may take a third of the span
      if (3 * strides[axis] * (size[axis] - 1) >= max_span)
        size[axis] = static_cast<int>((max_span - 1) / (3 * strides[axis]) + 1);
    }
  }
  size[2] = std::min(size[2], max_side / size[1]);
  for_each_tile(whole, whole.lo, size, [&](const Box& part) {
    regions.push_back({order(box_cells.lo), part, static_cast<std::uint32_t>(operands.size()),
                       static_cast<std::uint32_t>(places.size())});
    for (const Place& place : places) {
      operands.push_back(
          {place.store, static_cast<std::uint32_t>(place.role), part.lo - order(place.lo)});
    }
  });
}

}  // namespace halobench::detail
