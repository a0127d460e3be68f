#pragma once

#include <Kokkos_Core.hpp>
#include <array>
#include <cstdint>
#include <optional>
#include <span>

#include "halobench/grid/field_shape.hpp"
#include "halobench/platform/spaces.hpp"

namespace halobench {

/// A box in device memory that the caller owns. Strides count values.
template <FieldValue T>
struct BasicBorrowedBox {
  T* data = nullptr;  ///< the lowest ghost point, component 0
  std::int64_t row_stride = 0;
  std::int64_t plane_stride = 0;
  std::int64_t component_stride = 0;
  std::int64_t column_stride = 1;
};

using BorrowedBox = BasicBorrowedBox<double>;
using FloatBorrowedBox = BasicBorrowedBox<float>;

namespace detail {

/// A borrowed box of either precision. The arrays go by x, y, z and component.
struct LentMemory {
  void* data = nullptr;
  std::array<std::int64_t, 4> strides{};
  std::optional<std::array<std::int64_t, 4>> extents{};  ///< if the caller's type knows them
};

template <FieldValue T>
LentMemory lend(const BasicBorrowedBox<T>& box, int /*dimensions*/) {
  return {box.data, {box.column_stride, box.row_stride, box.plane_stride, box.component_stride}};
}

/// An index beyond the domain's `dimensions` is the component.
template <class... Properties>
LentMemory lend(const Kokkos::View<Properties...>& view, int dimensions) {
  using View = Kokkos::View<Properties...>;
  static_assert(Kokkos::SpaceAccessibility<ExecutionSpace, typename View::memory_space>::accessible,
                "the device cannot read this View; give one in its memory");
  constexpr int rank = View::rank;
  static_assert(rank >= 1 && rank <= 4, "a box has up to three directions, and components");
  std::array<std::int64_t, 4> strides{};
  std::array<std::int64_t, 4> extents{1, 1, 1, 1};
  for (int index = 0; index < rank; ++index) {
    const int axis = index == rank - 1 && rank > dimensions ? 3 : index;
    strides[axis] = static_cast<std::int64_t>(view.stride(index));
    extents[axis] = static_cast<std::int64_t>(view.extent(index));
  }
  return {view.data(), strides, extents};
}

/// `shape` with its local boxes in `boxes`, and offsets that count from the first. Throws
/// InputError.
FieldShape borrowed_shape(const FieldShape& shape, std::span<const LentMemory> boxes);

}  // namespace detail
}  // namespace halobench
