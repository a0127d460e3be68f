#pragma once

#include "halobench/deposit/physics.hpp"
#include "halobench/deposit/slice.hpp"

// Centred B-splines along one axis. A position u is in cells, from the low edge of cell 0.
namespace halobench::detail {

/// The nearest cell for an even order and the nearest face for an odd one, from floor(2u).
/// Doubling is exact, so every kernel finds the same anchor, with or without fused multiply-add.
KOKKOS_FORCEINLINE_FUNCTION int anchor_of(int half_cells, int order) {
  return (half_cells + (order & 1)) >> 1;
}

/// The weights of the cells from `anchor - shape_reach(Order)` on.
template <int Order>
KOKKOS_FORCEINLINE_FUNCTION Doubles<Order + 1> shape_weights(double u, int anchor) {
  static_assert(Order >= 0 && Order <= max_shape_order);
  const double start = anchor - 0.5 * (Order & 1);
  // Not s = 1 - t, which would cost a faint weight its digits.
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

}  // namespace halobench::detail
