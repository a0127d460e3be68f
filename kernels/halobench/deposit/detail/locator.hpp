#pragma once

#include "halobench/deposit/physics.hpp"
#include "halobench/deposit/slice.hpp"

#if __FINITE_MATH_ONLY__
#error "halobench must see a NaN to keep it off the grid: drop -ffast-math and -ffinite-math-only"
#endif

namespace halobench::detail {

// Shapes are centred B-splines. A position u is in cells, from the low edge of cell 0.

/// A stencil's anchor: the nearest cell for an even order and the nearest face for an odd one, from
/// floor(2u). Doubling is exact, so every kernel finds the same anchor, with or without fused
/// multiply-add.
KOKKOS_FORCEINLINE_FUNCTION int anchor_of(int half_cells, int order) {
  return (half_cells + (order & 1)) >> 1;
}

/// The weights of the cells from `anchor - shape_reach(Order)` on.
template <int Order>
KOKKOS_FORCEINLINE_FUNCTION Doubles<Order + 1> shape_weights(double u, int anchor) {
  static_assert(Order >= 0 && Order <= max_shape_order);
  const double start = anchor - 0.5 * (Order & 1);
  // s is not computed as 1 - t, which would lose the digits of a very small weight.
  [[maybe_unused]] const double t = u - start;
  [[maybe_unused]] const double s = (start + 1) - u;
  if constexpr (Order == 0) {
    return {1.0};
  } else if constexpr (Order == 1) {
    return {s, t};
  } else if constexpr (Order == 2) {
    return {0.5 * (s * s), 0.5 + s * t, 0.5 * (t * t)};
  } else {
    constexpr double sixth = 1.0 / 6;
    const double both = 0.5 * (1 + s * t);
    return {sixth * (s * s * s), sixth + s * both, sixth + t * both, sixth * (t * t * t)};
  }
}

/// Unlike &&, it has no branches, so loops over it vectorize.
template <class... Bools>
KOKKOS_FORCEINLINE_FUNCTION bool all_hold(Bools... conditions) {
  return (conditions & ...);  // NOLINT(readability-implicit-bool-conversion)
}

/// A Slice as kernels see it.
struct Locator {
  Doubles<2> lo{};
  Doubles<2> hi{};
  Doubles<2> inverse_cell_size{};
  Kokkos::Array<int, 2> n_cell{};
  Kokkos::Array<int, 2> stored{};
  int nghost = 0;

  /// Throws InputError.
  Locator(const Slice& slice, int reach) : nghost(slice.nghost) {
    require_valid(slice, reach);
    for (int axis = 0; axis < 2; ++axis) {
      lo[axis] = slice.lo[axis];
      hi[axis] = slice.hi[axis];
      inverse_cell_size[axis] = slice.n_cell[axis] / (hi[axis] - lo[axis]);
      n_cell[axis] = slice.n_cell[axis];
      stored[axis] = slice.stored(axis);
    }
  }

  /// False for NaN.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION bool holds(double x, double y) const {
    return all_hold(x >= lo[0], x < hi[0], y >= lo[1], y < hi[1]);
  }

  /// The position in cells, or zero if it is off the grid.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Doubles<2> in_cells(double x, double y) const {
    const double u = (x - lo[0]) * inverse_cell_size[0];
    const double v = (y - lo[1]) * inverse_cell_size[1];
    const bool is_held = holds(x, y);
    return {is_held ? u : 0, is_held ? v : 0};
  }

  /// A position just under `hi` can round up to `n_cell`; it stays in the last cell.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int anchor(int axis, double u, int order) const {
    const int half_cells = static_cast<int>(2 * u);
    const int last = 2 * n_cell[axis] - 1;
    return anchor_of(half_cells < last ? half_cells : last, order);
  }

  /// Anchors run from 0 to this, less one.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int anchors(int axis, int order) const {
    return n_cell[axis] + (order & 1);
  }

  /// The stored index of the lowest cell of the stencil at `anchor`, derivatives aside.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int first_cell(int anchor, int order) const {
    return anchor - (order + 1) / 2 + nghost;
  }
};

}  // namespace halobench::detail
