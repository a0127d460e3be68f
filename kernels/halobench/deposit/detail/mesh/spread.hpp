#pragma once

#include <cstdint>

#include "halobench/deposit/detail/mesh/sources.hpp"
#include "halobench/deposit/detail/mesh/sums.hpp"
#include "halobench/deposit/detail/tally.hpp"

namespace halobench::detail {

/// Calls `visit(i, j, k, term)` with each cell's share of the point's mass times `factor`. Every
/// schedule forms its products here, so all round alike.
template <int Order, class Visit>
KOKKOS_FORCEINLINE_FUNCTION void for_each_term(const MeshPoint& point, double factor, Visit visit) {
  const auto x = shape_weights<Order>(point.position[0], point.anchor[0]);
  const auto y = shape_weights<Order>(point.position[1], point.anchor[1]);
  const auto z = shape_weights<Order>(point.position[2], point.anchor[2]);
  const double mass = point.mass * factor;
  HALOBENCH_UNROLL
  for (int k = 0; k <= Order; ++k) {
    HALOBENCH_UNROLL
    for (int j = 0; j <= Order; ++j) {
      HALOBENCH_UNROLL
      for (int i = 0; i <= Order; ++i) visit(i, j, k, mass * z[k] * y[j] * x[i]);
    }
  }
}

/// Adds a term to one double.
struct PlainAdd {
  double* values;

  KOKKOS_FORCEINLINE_FUNCTION static double factor() { return 1; }
  KOKKOS_FORCEINLINE_FUNCTION void add(std::int64_t at, double term) const {
    Kokkos::atomic_add(&values[at], term);
  }
};

/// Rounds a term to whole quanta, and adds those.
struct ExactAdd {
  MeshSums sums;
  Scale scale;

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION double factor() const { return scale.factor(); }
  KOKKOS_FORCEINLINE_FUNCTION void add(std::int64_t at, double term) const {
    sums.add<SharedWith::all>(at, FixedPoint::of_term(term));
  }
};

/// A thread for each particle, with atomic adds.
template <int Order, class Add>
struct SpreadMass {
  MeshSources sources;
  Add adder;
  TallyView tally;

  KOKKOS_FUNCTION void operator()(int particle) const {
    MeshPoint point{};
    MeshStencil stencil{};
    if (sources.locate(particle, Order, point, stencil)) {
      for_each_term<Order>(point, adder.factor(), [&](int i, int j, int k, double term) {
        adder.add(stencil.row(j, k) + i, term);
      });
    } else if (point.mass != 0) {
      tally.reject();
    }
  }
};

/// Finds the largest mass that deposits.
struct WeighParticles {
  MeshSources sources;
  int order;

  KOKKOS_FUNCTION void operator()(int particle, double& largest) const {
    const double magnitude = Kokkos::abs(sources.particles.mass[particle]);
    MeshPoint point{};
    MeshStencil stencil{};
    if (magnitude > largest && sources.locate(particle, order, point, stencil)) largest = magnitude;
  }
};

/// Also counts the particles whose box number is below that of the particle before. With none, the
/// particles are stored box by box, and a CPU need not sort them.
struct WeighAndCheckOrder {
  WeighParticles weigh;

  KOKKOS_FUNCTION void operator()(int particle, double& largest, int& out_of_order) const {
    const int* const box = weigh.sources.particles.box;
    if (particle > 0 && box[particle] < box[particle - 1]) ++out_of_order;
    weigh(particle, largest);
  }
};

}  // namespace halobench::detail
