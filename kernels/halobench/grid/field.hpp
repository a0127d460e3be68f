#pragma once

#include <mpi.h>

#include <Kokkos_Core.hpp>
#include <cstdint>
#include <memory>
#include <span>

#include "halobench/grid/field_shape.hpp"
#include "halobench/platform/spaces.hpp"

namespace halobench {

/// The points of one box, by global index, for use in kernels. Owns nothing.
struct BoxView {
  double* data = nullptr;  ///< the point `lo`, component 0
  Kokkos::Array<int, 3> lo{};
  std::int64_t row_stride = 0;
  std::int64_t plane_stride = 0;
  std::int64_t component_stride = 0;

  BoxView() = default;
  BoxView(double* array, const BoxStorage& storage)
      : data(array + storage.offset),
        lo{storage.points.lo[0], storage.points.lo[1], storage.points.lo[2]},
        row_stride(storage.row_stride),
        plane_stride(storage.plane_stride),
        component_stride(storage.component_stride) {}

  KOKKOS_FUNCTION double& operator()(int i, int j, int k, int component = 0) const {
    return data[(i - lo[0]) + (j - lo[1]) * row_stride + (k - lo[2]) * plane_stride +
                component * component_stride];
  }
};

/// A box in memory that the caller owns. Strides count doubles, and x has stride 1.
struct BorrowedBox {
  double* data = nullptr;  ///< the lowest ghost point, component 0
  std::int64_t row_stride = 0;
  std::int64_t plane_stride = 0;
  std::int64_t component_stride = 0;
};

namespace detail {
class Window;
}

/// One rank's boxes of a field, on the device. Copies share the values.
class Field {
 public:
  /// Allocates one array of zeros for all boxes, whatever storage `shape` had.
  Field(const ExecutionSpace& space, const FieldShape& shape);
  /// Borrows the caller's device arrays: one for each of `shape.local_boxes()`, in that order.
  /// Throws InputError if the strides make points of a box coincide.
  Field(const FieldShape& shape, std::span<const BorrowedBox> boxes);

  /// Build plans from this one: it says where the boxes are.
  [[nodiscard]] const FieldShape& shape() const { return shape_; }
  /// Empty if the boxes are borrowed.
  [[nodiscard]] const DeviceArray<double>& values() const { return values_; }
  /// The address that the shape's offsets count from.
  [[nodiscard]] double* origin() const { return origin_; }
  /// `box` must be local.
  [[nodiscard]] BoxView view(int box) const { return {origin_, shape_.storage(box)}; }
  /// Whether a borrowed box lies where the device drops atomic adds.
  [[nodiscard]] bool is_fine_grained() const { return is_fine_grained_; }
  /// Null unless the field is shared.
  [[nodiscard]] const detail::Window* window() const { return window_.get(); }

 private:
  friend Field make_shared_field(const ExecutionSpace& space, const FieldShape& shape,
                                 MPI_Comm comm);
  Field(FieldShape shape, std::shared_ptr<const detail::Window> window);

  FieldShape shape_;
  std::shared_ptr<const detail::Window> window_;
  DeviceArray<double> values_;
  double* origin_ = nullptr;
  bool is_fine_grained_ = false;
};

/// A field of zeros that the other ranks of a CPU node can reach, so that fills and `sum_gather`
/// need no messages between them. An ordinary field on a GPU, or where shared memory is short.
/// Making it and destroying its last copy are collective.
Field make_shared_field(const ExecutionSpace& space, const FieldShape& shape, MPI_Comm comm);

}  // namespace halobench
