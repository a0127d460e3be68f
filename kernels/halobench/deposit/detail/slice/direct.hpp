#pragma once

#include "halobench/deposit/detail/slice/sources.hpp"
#include "halobench/deposit/detail/slice/target.hpp"

// The published arithmetic: each particle updates the outputs in every cell of its stencil.
namespace halobench::detail {

template <class Physics, int Order>
struct DirectStencil {
  static constexpr int margin = Physics::has_derivatives ? 1 : 0;
  static constexpr int width = Order + 1 + 2 * margin;

  /// The stored index of the lowest cell.
  KOKKOS_FORCEINLINE_FUNCTION static int first_cell(const Locator& locator, int axis, double u) {
    return locator.first_cell(locator.anchor(axis, u, Order), Order) - margin;
  }

  struct Axis {
    KOKKOS_FORCEINLINE_FUNCTION Axis(const Locator& locator, int axis, double u)
        : first(first_cell(locator, axis, u)) {
      const auto shape = shape_weights<Order>(u, locator.anchor(axis, u, Order));
      const auto weight_of = [&](int k) {
        return k >= margin && k <= margin + Order ? shape[k - margin] : 0;
      };
      for (int k = 0; k < width; ++k) {
        weights[k] = weight_of(k);
        slopes[k] = (weight_of(k + 1) - weight_of(k - 1)) * (0.5 * locator.inverse_cell_size[axis]);
      }
    }

    int first;
    Doubles<width> weights{};
    Doubles<width> slopes{};
  };

  /// One particle's share of one cell.
  struct Cell {
    const Doubles<Physics::moment_count>& moments;
    double weight;
    double slope_x;
    double slope_y;

    [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION double value(int m) const {
      return moments[m] * weight;
    }
    [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION double d_dx(int m) const {
      return moments[m] * slope_x;
    }
    [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION double d_dy(int m) const {
      return moments[m] * slope_y;
    }
  };

  /// `planes` start at stored cell `origin`, and their rows are `pitch` apart.
  template <SharedWith Others>
  KOKKOS_FORCEINLINE_FUNCTION static void deposit(const Sources<Physics>& sources, int particle,
                                                  const Planes<Physics>& planes, int pitch,
                                                  Kokkos::Array<int, 2> origin = {}) {
    Source<2, Physics::moment_count> source;
    if (!sources.load(particle, source)) {
      sources.count_refusal(particle);
      return;
    }
    const Axis x(sources.locator, 0, source.position[0]);
    const Axis y(sources.locator, 1, source.position[1]);
    const int first = x.first - origin[0] + (y.first - origin[1]) * pitch;
    HALOBENCH_UNROLL
    for (int j = 0; j < width; ++j) {
      add_row<Others>(sources.physics, source.moments, x, y, j, planes, first + j * pitch);
    }
  }

  /// Row `j` of the stencil, which starts at index `first` of `planes`.
  template <SharedWith Others>
  KOKKOS_FORCEINLINE_FUNCTION static void add_row(const Physics& physics,
                                                  const Doubles<Physics::moment_count>& moments,
                                                  const Axis& x, const Axis& y, int j,
                                                  const Planes<Physics>& planes, int first) {
    HALOBENCH_UNROLL
    for (int i = 0; i < width; ++i) {
      if (margin > 0 && i % (width - margin) == 0 && j % (width - margin) == 0) continue;
      const Cell cell{moments, x.weights[i] * y.weights[j], x.slopes[i] * y.weights[j],
                      x.weights[i] * y.slopes[j]};
      const auto gains = gains_at(physics, planes, first + i, cell);
      for (int o = 0; o < Physics::output_count; ++o) {
        add_to<Others>(planes.outputs[o][first + i], gains[o]);
      }
    }
  }
};

/// A thread for each particle.
template <class Physics, int Order>
struct AtomicStencils {
  Sources<Physics> sources;
  Planes<Physics> planes;

  KOKKOS_FUNCTION void operator()(int particle) const {
    DirectStencil<Physics, Order>::template deposit<SharedWith::all>(sources, particle, planes,
                                                                     sources.locator.stored[0]);
  }
};

}  // namespace halobench::detail
