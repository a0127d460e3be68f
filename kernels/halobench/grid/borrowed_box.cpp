#include "halobench/grid/borrowed_box.hpp"

#include <algorithm>
#include <string>
#include <utility>

#include "halobench/input_error.hpp"
#include "halobench/platform/vendor_memory.hpp"

namespace halobench::detail {
namespace {

using Four = std::array<std::int64_t, 4>;

constexpr std::int64_t max_stride = std::int64_t{1} << 31;  // along x, y and z

/// Whether each stride, taken from the least up, steps over all that the lesser ones reach.
bool keeps_points_apart(const Four& strides, const Four& extents) {
  std::array axes{0, 1, 2, 3};
  std::ranges::sort(axes, {}, [&](int axis) { return strides[axis]; });
  double reach = 1;
  for (const int axis : axes) {
    if (extents[axis] == 1) continue;
    const auto stride = static_cast<double>(strides[axis]);
    if (stride < reach || (axis < 3 && strides[axis] > max_stride)) return false;
    reach += stride * static_cast<double>(extents[axis] - 1);
  }
  return true;
}

BoxStorage storage_of(const LentMemory& box, const Box& points, const FieldShape& shape,
                      const void* origin) {
  const Index3 n = points.extent();
  const Four extents{n[0], n[1], n[2], shape.options().ncomp};
  if (box.extents.value_or(extents) != extents) {
    throw InputError("boxes: the View given for the points " + to_string(points) +
                     " has other extents; give it " + to_string(n) +
                     " points, ghosts included, and " + std::to_string(extents[3]) +
                     " components as its last index");
  }
  if (box.data == nullptr || !keeps_points_apart(box.strides, extents)) {
    throw InputError("boxes: the memory given for the points " + to_string(points) +
                     " cannot hold them; give strides that keep all values apart, of up to 2^31 "
                     "along x, y and z");
  }
  if (is_host_memory(box.data)) {
    throw InputError("boxes: the points " + to_string(points) +
                     " are in host memory, but this build runs on a GPU; give device pointers");
  }
  // A stride does not matter along an axis of one point, so there it gets the least value.
  const auto stride = [&](int axis) { return extents[axis] > 1 ? box.strides[axis] : 1; };
  // Subtracts as integers, as the two pointers may be of different arrays.
  const auto bytes =
      reinterpret_cast<std::intptr_t>(box.data) - reinterpret_cast<std::intptr_t>(origin);
  return {points, bytes / shape.value_bytes(), stride(1), stride(2), stride(3), stride(0)};
}

}  // namespace

FieldShape borrowed_shape(const FieldShape& shape, std::span<const LentMemory> boxes) {
  if (boxes.size() != shape.local_boxes().size()) {
    throw InputError("boxes: this rank has " + std::to_string(shape.local_boxes().size()) +
                     ", not " + std::to_string(boxes.size()) + "; give one for each local box");
  }
  StoredBoxes stored;
  for (std::size_t at = 0; at < boxes.size(); ++at) {
    const int box = shape.local_boxes()[at];
    stored[box] = storage_of(boxes[at], shape.storage(box).points, shape, boxes.front().data);
  }
  return shape.borrowed(std::move(stored));
}

}  // namespace halobench::detail
