#pragma once

#include "halobench/deposit/physics.hpp"
#include "halobench/deposit/slice.hpp"
#include "halobench/platform/launch.hpp"

#if __FINITE_MATH_ONLY__
#error "halobench must see a NaN to keep it off the grid: drop -ffast-math and -ffinite-math-only"
#endif

// Shapes are centred B-splines. A position u is in cells, from the low edge of cell 0.
namespace halobench::detail {

/// `shape_reach`, for kernels.
template <int Order>
inline constexpr int reach_of = shape_reach(Order);

/// A stencil's anchor: the nearest cell for an even order and the nearest face for an odd one, from
/// floor(2u). Doubling is exact, so every kernel finds the same anchor, with or without fused
/// multiply-add.
KOKKOS_FORCEINLINE_FUNCTION int anchor_of(int half_cells, int order) {
  return (half_cells + (order & 1)) >> 1;
}

/// The weights of the cells from `anchor - shape_reach(Order)` on. With `IsNodal` they are those of
/// the nodes, which lie half a cell lower.
template <int Order, bool IsNodal = false>
KOKKOS_FORCEINLINE_FUNCTION Doubles<Order + 1> shape_weights(double u, int anchor) {
  static_assert(Order >= 0 && Order <= max_shape_order);
  const double start = anchor - 0.5 * ((Order & 1) + (IsNodal ? 1 : 0));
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

/// No cell's weight is smaller than this, unless it is zero.
template <int Order>
KOKKOS_FORCEINLINE_FUNCTION double least_weight(double u) {
  const double knot = Order % 2 == 0 ? Kokkos::floor(u + 0.5) : Kokkos::floor(u) + 0.5;
  const double distance = u == knot ? 0.5 : Kokkos::abs(u - knot);
  // Half of distance^Order / Order!, which leaves room for rounding.
  constexpr double divisor = Order < 2 ? 2 : 2 * Order * (Order - 1);
  double least = 1 / divisor;
  HALOBENCH_UNROLL
  for (int power = 0; power < Order; ++power) least *= distance;
  return least;
}

/// Calls `use.template operator()<order>()`, for an order from `Least` on.
template <int Least, class Use>
void with_order(int order, Use use) {
  if (order == Least) {
    use.template operator()<Least>();
  } else if constexpr (Least < max_shape_order) {
    with_order<Least + 1>(order, use);
  }
}

/// Unlike &&, it has no branches, so loops over it vectorize.
template <class... Bools>
KOKKOS_FORCEINLINE_FUNCTION bool all_hold(Bools... conditions) {
  return (conditions & ...);  // NOLINT(readability-implicit-bool-conversion)
}

}  // namespace halobench::detail
