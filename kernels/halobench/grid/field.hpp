#pragma once

#include <Kokkos_Core.hpp>
#include <cstdint>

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

/// One rank's boxes of a field, in one device array that starts at zero. Copies share the array.
class Field {
 public:
  Field(const ExecutionSpace& space, FieldShape shape);

  [[nodiscard]] const FieldShape& shape() const { return shape_; }
  [[nodiscard]] const DeviceArray<double>& values() const { return values_; }
  /// What the offsets of the shape count from.
  [[nodiscard]] double* origin() const { return values_.data(); }
  /// `box` must be local.
  [[nodiscard]] BoxView view(int box) const { return {values_.data(), shape_.storage(box)}; }

 private:
  FieldShape shape_;
  DeviceArray<double> values_;
};

}  // namespace halobench
