#pragma once

#include "halobench/deposit/detail/shape.hpp"
#include "halobench/deposit/physics.hpp"
#include "halobench/deposit/slice.hpp"

namespace halobench::detail {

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
