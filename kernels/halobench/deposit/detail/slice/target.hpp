#pragma once

#include "halobench/deposit/detail/accumulators.hpp"
#include "halobench/deposit/physics.hpp"
#include "halobench/platform/vendor_memory.hpp"

namespace halobench::detail {

/// Throws InputError if the device would drop atomic adds to an output.
template <class Physics>
void require_atomic_adds(const Planes<Physics>& planes) {
  for (int o = 0; o < Physics::output_count; ++o) {
    if (loses_atomic_adds(planes.outputs[o])) refuse_fine_grained_memory("planes");
  }
}

/// What the outputs at index `at` of `planes` gain from `cell`.
template <class Physics, class Cell>
KOKKOS_FORCEINLINE_FUNCTION Doubles<Physics::output_count> gains_at(const Physics& physics,
                                                                    const Planes<Physics>& planes,
                                                                    int at, const Cell& cell) {
  Doubles<Physics::field_count> fields;
  for (int f = 0; f < Physics::field_count; ++f) fields[f] = planes.fields[f][at];
  return physics.combine(cell, fields);
}

/// A cell among summed moments, which `sums(moment, di, dj)` gives. The derivative weights are
/// centred differences of the shape, so a sum of them is the centred difference of the sums.
template <class Sums>
struct SummedCell {
  Sums sums;
  Doubles<2> inverse_cell_size;

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION double value(int m) const { return sums(m, 0, 0); }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION double d_dx(int m) const {
    return (sums(m, 1, 0) - sums(m, -1, 0)) * (0.5 * inverse_cell_size[0]);
  }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION double d_dy(int m) const {
    return (sums(m, 0, 1) - sums(m, 0, -1)) * (0.5 * inverse_cell_size[1]);
  }
};

/// Adds what the exact `sums` round cell `at` make to its outputs. A cell whose terms cancel may or
/// may not be visited, by their order. So it must leave its outputs alone: adding 0 would turn -0
/// into 0.
template <class Physics, class Sums>
KOKKOS_FORCEINLINE_FUNCTION void add_exact_gains(const Physics& physics,
                                                 const Planes<Physics>& planes,
                                                 const Doubles<2>& inverse_cell_size, int at,
                                                 Sums sums) {
  const auto gains = gains_at(physics, planes, at, SummedCell<Sums>{sums, inverse_cell_size});
  for (int o = 0; o < Physics::output_count; ++o) {
    if (gains[o] != 0) planes.outputs[o][at] += gains[o];
  }
}

}  // namespace halobench::detail
