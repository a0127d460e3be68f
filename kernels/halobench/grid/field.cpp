#include "halobench/grid/field.hpp"

#include <algorithm>
#include <utility>

#include "halobench/grid/detail/agreement.hpp"
#include "halobench/messages/detail/window.hpp"
#include "halobench/platform/vendor_memory.hpp"

namespace halobench {
namespace {

/// The boxes of all ranks of the node, with offsets that count from this rank's part.
StoredBoxes boxes_in_window(const FieldShape& own, const detail::Node& node,
                            const detail::Window& window) {
  const auto offsets = node.gather(window.own_offset());
  StoredBoxes stored;
  for (std::size_t member = 0; member < offsets.size(); ++member) {
    const FieldShape theirs = own.for_rank(node.members()[member]);
    const std::int64_t distance = (offsets[member] - window.own_offset()) / own.value_bytes();
    for (const int box : theirs.local_boxes())
      (stored[box] = theirs.storage(box)).offset += distance;
  }
  return stored;
}

}  // namespace

AnyField::AnyField(const ExecutionSpace& space, const FieldShape& shape)
    : shape_(shape.with_options(shape.options())) {
  allocate(space);
}

AnyField::AnyField(const ExecutionSpace& space, const FieldShape& shape, MPI_Comm comm)
    : shape_(shape.with_options(shape.options())) {
  detail::require_common_shapes(comm, {&shape_});
  if (!on_gpu && size_of(comm) > 1) {
    const detail::Node node(comm);
    const std::int64_t bytes = shape_.size() * shape_.value_bytes();
    if (const auto window =
            node.members().size() > 1 ? detail::Window::try_to_make(node, bytes) : nullptr) {
      shape_ = shape_.shared(boxes_in_window(shape_, node, *window));
      origin_.values = window->data() + window->own_offset();
      memory_ = window;
      return;
    }
  }
  allocate(space);
}

AnyField::AnyField(const FieldShape& shape, std::span<const detail::LentMemory> boxes)
    : shape_(detail::borrowed_shape(shape, boxes)),
      origin_{boxes.empty() ? nullptr : boxes.front().data},
      is_fine_grained_(std::ranges::any_of(boxes, loses_atomic_adds, &detail::LentMemory::data)) {}

void AnyField::allocate(const ExecutionSpace& space) {
  with_precision(shape_.options().precision, [&]<class T>() {
    const auto values = allocate_zeros<T>(space, "halobench::field::values", shape_.size());
    origin_.values = values.data();
    memory_ = std::make_shared<const DeviceArray<T>>(values);
  });
  owns_view_ = true;
}

}  // namespace halobench
