#pragma once

#include <Kokkos_Core.hpp>
#include <cstdint>

#include "halobench/grid/field_shape.hpp"

namespace halobench {

/// The points of one box, by global index, for use in kernels. Owns nothing.
template <FieldValue T>
struct BasicBoxView {
  T* data = nullptr;  ///< the point `lo`, component 0
  Kokkos::Array<int, 3> lo{};
  std::int64_t row_stride = 0;
  std::int64_t plane_stride = 0;
  std::int64_t component_stride = 0;
  std::int64_t column_stride = 1;

  BasicBoxView() = default;
  BasicBoxView(T* array, const BoxStorage& storage)
      : data(array + storage.offset),
        lo{storage.points.lo[0], storage.points.lo[1], storage.points.lo[2]},
        row_stride(storage.row_stride),
        plane_stride(storage.plane_stride),
        component_stride(storage.component_stride),
        column_stride(storage.column_stride) {}

  KOKKOS_FUNCTION T& operator()(int i, int j, int k, int component = 0) const {
    return data[(i - lo[0]) * column_stride + (j - lo[1]) * row_stride +
                (k - lo[2]) * plane_stride + component * component_stride];
  }
};

using BoxView = BasicBoxView<double>;
using FloatBoxView = BasicBoxView<float>;

}  // namespace halobench
