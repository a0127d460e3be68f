#include "halobench/halo/detail/regions.hpp"

#include <algorithm>
#include <limits>

#include "halobench/input_error.hpp"

namespace halobench::detail {

void RegionList::add(const Box& box_cells, const Box& points, std::span<const Place> places) {
  const int rows = std::min(points.extent()[1], max_side);
  std::int64_t planes = max_side / rows;
  for (const Place& place : places) {
    planes = std::min(planes, (std::int64_t{1} << 32) / place.storage.plane_stride);
  }
  for_each_tile(
      points, points.lo, {max_side, rows, static_cast<int>(planes)}, [&](const Box& part) {
        if (operands.size() + places.size() > std::numeric_limits<std::uint32_t>::max()) {
          throw InputError("nghost: the plan overflows an index; use fewer ghosts or more ranks");
        }
        regions.push_back({box_cells.lo, part, static_cast<std::uint32_t>(operands.size()),
                           static_cast<std::uint32_t>(places.size())});
        for (const auto& [storage, shift, flags] : places) {
          const std::uint64_t bytes = sizeof(double) * storage.offset_of(part.lo - shift);
          operands.push_back({static_cast<std::uint32_t>(bytes) | flags,
                              static_cast<std::uint32_t>(bytes >> 32),
                              static_cast<std::uint32_t>(storage.row_stride),
                              static_cast<std::uint32_t>(storage.plane_stride)});
          component_strides.push_back(storage.component_stride);
        }
      });
}

}  // namespace halobench::detail
