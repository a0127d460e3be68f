#include "halobench/grid/field.hpp"

#include <algorithm>
#include <string>
#include <utility>

#include "halobench/input_error.hpp"
#include "halobench/messages/detail/window.hpp"
#include "halobench/platform/vendor_memory.hpp"

namespace halobench {
namespace {

/// A stride does not matter along an axis of one point, so there it gets its least valid value.
BoxStorage storage_of(const BorrowedBox& box, const Box& points, int ncomp, const double* origin) {
  const Index3 n = points.extent();
  const std::int64_t row = n[1] > 1 ? box.row_stride : n[0];
  const std::int64_t plane = n[2] > 1 ? box.plane_stride : row * n[1];
  const std::int64_t component = ncomp > 1 ? box.component_stride : plane * n[2];
  if (box.data == nullptr || row < n[0] || plane < row * n[1] || plane > std::int64_t{1} << 31 ||
      component < plane * n[2]) {
    throw InputError("boxes: the memory given for the points " + to_string(points) +
                     " cannot hold them; store x, y, z and then components, with planes of up to "
                     "2^31 doubles");
  }
  // Subtracts as integers, as the two pointers may be of different arrays.
  const auto bytes =
      reinterpret_cast<std::intptr_t>(box.data) - reinterpret_cast<std::intptr_t>(origin);
  return {points, bytes / std::int64_t{sizeof(double)}, row, plane, component};
}

FieldShape borrowed_shape(const FieldShape& shape, std::span<const BorrowedBox> boxes) {
  if (boxes.size() != shape.local_boxes().size()) {
    throw InputError("boxes: this rank has " + std::to_string(shape.local_boxes().size()) +
                     ", not " + std::to_string(boxes.size()) + "; give one for each local box");
  }
  StoredBoxes stored;
  for (std::size_t at = 0; at < boxes.size(); ++at) {
    const int box = shape.local_boxes()[at];
    stored[box] =
        storage_of(boxes[at], shape.storage(box).points, shape.options().ncomp, boxes.front().data);
  }
  return shape.relocated(std::move(stored), 0);
}

}  // namespace

Field::Field(const ExecutionSpace& space, const FieldShape& shape)
    : shape_(shape.with_components(shape.options().ncomp)),
      values_(allocate_zeros(space, "halobench::field::values", shape_.size())),
      origin_(values_.data()) {}

Field::Field(const FieldShape& shape, std::span<const BorrowedBox> boxes)
    : shape_(borrowed_shape(shape, boxes)),
      origin_(boxes.empty() ? nullptr : boxes.front().data),
      is_fine_grained_(std::ranges::any_of(boxes, loses_atomic_adds, &BorrowedBox::data)) {}

Field::Field(FieldShape shape, std::shared_ptr<const detail::Window> window)
    : shape_(std::move(shape)),
      window_(std::move(window)),
      values_(window_->values() + window_->own_offset(), shape_.size()),
      origin_(values_.data()) {}

Field make_shared_field(const ExecutionSpace& space, const FieldShape& shape, MPI_Comm comm) {
  if (on_gpu) return {space, shape};
  const FieldShape own = shape.with_components(shape.options().ncomp);
  const detail::Node node(comm);
  if (node.members().size() == 1 || !node.has_room_for(own.size())) return {space, shape};

  auto window = std::make_shared<const detail::Window>(node, own.size());
  const auto offsets = node.gather(window->own_offset());
  StoredBoxes stored;
  for (std::size_t member = 0; member < offsets.size(); ++member) {
    const FieldShape theirs = own.for_rank(node.members()[member]);
    for (const int box : theirs.local_boxes()) {
      (stored[box] = theirs.storage(box)).offset += offsets[member] - window->own_offset();
    }
  }
  return {own.relocated(std::move(stored), own.size()), std::move(window)};
}

}  // namespace halobench
