#pragma once

#include <mpi.h>

#include <Kokkos_Core.hpp>
#include <memory>
#include <ranges>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>

#include "halobench/grid/borrowed_box.hpp"
#include "halobench/grid/box_view.hpp"
#include "halobench/grid/field_shape.hpp"
#include "halobench/platform/spaces.hpp"

namespace halobench {

struct FieldPart;

namespace detail {
/// The addresses that a shape's offsets count from.
struct FieldOrigin {
  void* values = nullptr;
  std::uint8_t* dirty_flags = nullptr;  ///< only exact sums have these
};
}  // namespace detail

/// One rank's boxes of a field of either precision, on the device. Copies share the values.
class AnyField {
 public:
  /// Allocates one array of zeros for all boxes, whatever storage `shape` had.
  AnyField(const ExecutionSpace& space, const FieldShape& shape);
  /// See `make_shared_field`.
  AnyField(const ExecutionSpace& space, const FieldShape& shape, MPI_Comm comm);
  /// Borrows one array for each of `shape.local_boxes()`, in that order. Throws InputError.
  AnyField(const FieldShape& shape, std::span<const detail::LentMemory> boxes);

  [[nodiscard]] const FieldShape& shape() const { return shape_; }
  /// The address that the shape's offsets count from.
  [[nodiscard]] void* address() const { return origin_.values; }
  [[nodiscard]] const detail::FieldOrigin& addresses() const { return origin_; }
  /// Keeps the values alive. Null if the boxes are borrowed.
  [[nodiscard]] const std::shared_ptr<const void>& memory() const { return memory_; }
  /// Whether a borrowed box lies where the device drops atomic adds.
  [[nodiscard]] bool is_fine_grained() const { return is_fine_grained_; }
  /// For a call on `count` components from `first` on.
  [[nodiscard]] FieldPart components(int first, int count) const;

 protected:
  AnyField(FieldShape shape, const detail::FieldOrigin& origin)
      : shape_(std::move(shape)), origin_(origin) {}

  template <FieldValue T>
  [[nodiscard]] DeviceArray<T> own_array() const {
    if (owns_view_) return *static_cast<const DeviceArray<T>*>(memory_.get());
    return DeviceArray<T>(memory_ ? static_cast<T*>(address()) : nullptr, shape_.size());
  }

 private:
  void allocate(const ExecutionSpace& space);

  FieldShape shape_;
  std::shared_ptr<const void> memory_;  ///< a View, or a window that the node shares
  detail::FieldOrigin origin_;
  bool owns_view_ = false;
  bool is_fine_grained_ = false;
};

/// Some components of a field, which must outlive this. A field converts to all of its own.
struct FieldPart {
  FieldPart(const AnyField& whole) : FieldPart(whole, 0, whole.shape().options().ncomp) {}
  FieldPart(const AnyField& whole, int first_component, int components)
      : field(&whole), first(first_component), count(components) {}

  const AnyField* field;
  int first;
  int count;
};

inline FieldPart AnyField::components(int first, int count) const {
  return {*this, first, count};
}

/// A Kokkos View of `T`, of any layout.
template <class View, class T>
concept ViewOf = Kokkos::is_view_v<View> && std::is_same_v<typename View::value_type, T>;

/// A field of `T`, whatever precision the shape that it is made from has.
template <FieldValue T>
class BasicField : public AnyField {
 public:
  BasicField(const ExecutionSpace& space, const FieldShape& shape)
      : BasicField(AnyField(space, shape.with_precision(precision_of<T>))) {}
  BasicField(const ExecutionSpace& space, const FieldShape& shape, MPI_Comm comm)
      : BasicField(AnyField(space, shape.with_precision(precision_of<T>), comm)) {}

  /// These borrow the caller's device arrays: one for each of `shape.local_boxes()`, in that order.
  /// A View's indices are the domain's directions, ghosts included, and then perhaps the component.
  /// They throw InputError for memory that cannot hold a box, or that a GPU cannot use.
  BasicField(const FieldShape& shape, std::span<const BasicBorrowedBox<T>> boxes)
      : BasicField(borrow(shape, boxes)) {}
  template <std::ranges::range Views>
    requires ViewOf<std::ranges::range_value_t<Views>, T>
  BasicField(const FieldShape& shape, const Views& views) : BasicField(borrow(shape, views)) {}
  template <ViewOf<T> View>
  BasicField(const FieldShape& shape, const View& only_box)
      : BasicField(borrow(shape, std::span(&only_box, 1))) {}

  /// Empty if the boxes are borrowed.
  [[nodiscard]] const DeviceArray<T>& values() const { return values_; }
  [[nodiscard]] T* origin() const { return static_cast<T*>(address()); }
  /// `box` must be local.
  [[nodiscard]] BasicBoxView<T> view(int box) const { return {origin(), shape().storage(box)}; }

 private:
  explicit BasicField(AnyField field) : AnyField(std::move(field)), values_(own_array<T>()) {}

  template <class Boxes>
  static AnyField borrow(const FieldShape& shape, const Boxes& boxes) {
    std::vector<detail::LentMemory> lent;
    lent.reserve(shape.local_boxes().size());
    for (const auto& box : boxes)
      lent.push_back(detail::lend(box, shape.layout().domain().dimensions()));
    return {shape.with_precision(precision_of<T>), lent};
  }

  DeviceArray<T> values_;
};

using Field = BasicField<double>;
using FloatField = BasicField<float>;

/// A field of zeros that the other ranks of a CPU node can reach, so that fills and `sum_gather`
/// need no messages between them. An ordinary field on a GPU, or where shared memory is short.
/// Making it is collective, and throws InputError on all ranks if their shapes differ.
template <FieldValue T = double>
BasicField<T> make_shared_field(const ExecutionSpace& space, const FieldShape& shape,
                                MPI_Comm comm) {
  return {space, shape, comm};
}

}  // namespace halobench
