#pragma once

#include "halobench/deposit/detail/bands.hpp"
#include "halobench/deposit/detail/slice/sinks.hpp"
#include "halobench/deposit/detail/slice/sources.hpp"
#include "halobench/deposit/detail/slice/tiling.hpp"

namespace halobench::detail {

/// One call's particles and sink, as the engine sees a slice.
template <class SlicePhysics, int Order, class SliceSink>
struct SliceJob {
  using Physics = SlicePhysics;
  using Sink = SliceSink;
  using Sources = detail::Sources<Physics>;
  using Tiling = SliceTiling;
  static constexpr int order = Order;
  static constexpr int moment_count = Physics::moment_count;
  using Source = detail::Source<2, moment_count>;
  /// The most that a particle adds to one cell.
  static constexpr int terms_per_cell = 1;

  Sources sources;
  Sink sink;

  /// Has no branches.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION bool may_be_faint(const Source& source) const {
    double least = 1;
    HALOBENCH_UNROLL
    for (int m = 0; m < moment_count; ++m) {
      const double scaled = Kokkos::abs(source.moments[m]) * sink.factor(m);
      const double own = source.moments[m] != 0 ? scaled : 1;
      least = own < least ? own : least;
    }
    return least * least_weight<Order>(source.position[0]) *
               least_weight<Order>(source.position[1]) <
           faint_bound;
  }

  /// Calls `visit(moment, cell, term)` for at least the lifted terms that are faint in `bands`.
  template <class Visit>
  KOKKOS_FORCEINLINE_FUNCTION void for_each_faint_term(
      int particle, const Kokkos::Array<Band, moment_count>& bands, Visit visit) const {
    Source source;
    if (!sources.load(particle, source)) return;
    const Locator& locator = sources.locator;
    const double u = source.position[0];
    const double v = source.position[1];
    const int anchor_i = locator.anchor(0, u, Order);
    const int anchor_j = locator.anchor(1, v, Order);
    const auto x = shape_weights<Order>(u, anchor_i);
    const auto y = shape_weights<Order>(v, anchor_j);
    const int lowest = locator.first_cell(anchor_i, Order) +
                       locator.first_cell(anchor_j, Order) * locator.stored[0];
    const double least = least_weight<Order>(u) * least_weight<Order>(v);
    HALOBENCH_UNROLL
    for (int m = 0; m < moment_count; ++m) {
      const double moment = source.moments[m] * bands[m].lift;
      if (moment == 0 || Kokkos::abs(moment) * bands[m].last_factor * least >= faint_bound)
        continue;
      for (int j = 0; j <= Order; ++j) {
        for (int i = 0; i <= Order; ++i) {
          visit(m, lowest + i + j * locator.stored[0], term_of(moment, x[i], y[j]));
        }
      }
    }
  }
};

}  // namespace halobench::detail
