#pragma once

#include "halobench/deposit/detail/boxes/sinks.hpp"
#include "halobench/deposit/detail/boxes/tiling.hpp"

namespace halobench::detail {

/// The points that the particles of a tile can reach. A component's fastest axis lies `Fastest`
/// steps after its own, 0 or 1, so that stencils have the same form in all.
template <class Physics, int ShiftX, int ShiftY, int ShiftZ, int Fastest = 0>
struct BoxWindow {
  KOKKOS_FORCEINLINE_FUNCTION static constexpr int extent(int axis) {
    const int shift = axis == 0 ? ShiftX : ShiftY;
    return (1 << (axis == 2 ? ShiftZ : shift)) + Physics::below + Physics::above;
  }
  static constexpr int volume = extent(0) * extent(1) * extent(2);

  /// Along the axis that lies `steps` after the component's own.
  KOKKOS_FORCEINLINE_FUNCTION static constexpr int stride(int component, int steps) {
    if (steps == 2) return extent(component) * extent(turned(component, 1));
    return steps == Fastest ? 1 : extent(turned(component, Fastest));
  }

  Kokkos::Array<int, 3> lo;

  KOKKOS_FORCEINLINE_FUNCTION explicit BoxWindow(const BoxTiling::Tile& tile)
      : lo{tile.corner[0] - Physics::below, tile.corner[1] - Physics::below,
           tile.corner[2] - Physics::below} {}

  /// Of a point on the component's axes. It wraps round for a point that is far outside.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int offset_of(
      int component, const Kokkos::Array<int, 3>& point) const {
    unsigned offset = 0;
    HALOBENCH_UNROLL
    for (int steps = 0; steps < 3; ++steps) {
      offset += static_cast<unsigned>(point[steps] - pick(lo, turned(component, steps))) *
                stride(component, steps);
    }
    return static_cast<int>(offset);
  }

  /// Of a point on the domain's axes.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int offset_of(int component, int i, int j,
                                                          int k) const {
    const Kokkos::Array<int, 3> point{i, j, k};
    return offset_of(component, {pick(point, component), pick(point, turned(component, 1)),
                                 pick(point, turned(component, 2))});
  }
};

}  // namespace halobench::detail
