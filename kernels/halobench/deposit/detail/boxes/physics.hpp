#pragma once

#include "halobench/deposit/detail/boxes/factors.hpp"
#include "halobench/deposit/detail/boxes/tiling.hpp"
#include "halobench/deposit/detail/scale.hpp"
#include "halobench/deposit/detail/source.hpp"

// What can be deposited into boxes. Each physics `prepare`s a particle's moments, and gives its
// `factors` in each component. They reach from `below` points under its cell to `above` over it.
namespace halobench::detail {

/// A mass, on one cell-centred component.
template <int Order>
struct Mass {
  static constexpr int components = 1;
  static constexpr int attribute_count = 0;
  static constexpr int below = reach_of<Order>;
  static constexpr int above = reach_of<Order>;
  using Source = detail::Source<3, 1>;
  using Factors = detail::Factors<Order, 1>;

  bool reflects;
  /// The lowest and the highest cell within the walls. Far away, on an axis without any.
  Kokkos::Array<int, 3> first_cell;
  Kokkos::Array<int, 3> last_cell;

  KOKKOS_FORCEINLINE_FUNCTION static bool prepare(double weight, const Doubles<0>& /*attributes*/,
                                                  Doubles<1>& moments) {
    moments[0] = weight;
    return 0 * weight == 0;
  }

  KOKKOS_FORCEINLINE_FUNCTION static bool may_be_faint(const Source& source, double factor) {
    double least = Kokkos::abs(source.moments[0]) * factor;
    HALOBENCH_UNROLL
    for (int axis = 0; axis < 3; ++axis) least *= least_weight<Order>(source.position[axis]);
    return all_hold(source.moments[0] != 0, least < faint_bound);
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Factors factors(const Source& source,
                                                            int /*component*/) const {
    Factors all;
    all.along = weights(0, source.position[0], all.first[0]);
    all.second[0] = weights(1, source.position[1], all.first[1]);
    all.third[0] = weights(2, source.position[2], all.first[2]);
    for (int i = 0; i <= Order; ++i) all.along[i] *= source.moments[0];
    all.extent = {Order + 1, Order + 1, Order + 1};
    return all;
  }

 private:
  KOKKOS_FORCEINLINE_FUNCTION Doubles<Order + 1> weights(int axis, double u, int& first) const {
    const int anchor = anchor_of(half_cells_of(u), Order);
    first = anchor - reach_of<Order>;
    Doubles<Order + 1> shares = shape_weights<Order>(u, anchor);
    if (reflects) {
      // Only in a domain of one cell can a share cross both walls.
      reflect<false>(shares, first_cell[axis] - first);
      reflect<true>(shares, first + Order - last_cell[axis]);
      if (Order == 3) reflect<false>(shares, first_cell[axis] - first);
    }
    return shares;
  }

  /// Moves the shares of the `outside` cells at one end to their mirror images.
  template <bool AtTop>
  KOKKOS_FORCEINLINE_FUNCTION static void reflect(Doubles<Order + 1>& shares, int outside) {
    const auto from_end = [&](int steps) -> double& {
      return shares[AtTop ? Order - steps : steps];
    };
    HALOBENCH_UNROLL
    for (int count = 1; count <= reach_of<Order>; ++count) {
      for (int cell = 0; cell < count; ++cell) {
        const double moved = outside == count ? from_end(cell) : 0;
        from_end(cell) -= moved;
        from_end(2 * count - 1 - cell) += moved;
      }
    }
  }
};

/// What turns a particle's weight and momentum into a current.
struct CurrentUnits {
  double inverse_speed_of_light;
  Doubles<3> cells_per_speed;  ///< dt over the cell's size
  Doubles<3> per_weight;       ///< the current density of a unit weight that crosses a cell in dt
  double most_per_weight;      ///< in magnitude
};

/// What both schemes for current on a Yee grid share. A source's moments are its weight, and the
/// cells that it has moved along each axis in the step that ended at its position.
template <int Order>
struct Current {
  static constexpr int components = 3;
  static constexpr int attribute_count = 3;
  static constexpr int below = Order / 2 + 1;
  static constexpr int above = Order / 2 + 2;
  using Source = detail::Source<3, 4>;

  CurrentUnits units;

  KOKKOS_FORCEINLINE_FUNCTION bool prepare(double weight, const Doubles<3>& momentum,
                                           Doubles<4>& moments) const {
    double gamma_squared = 1;
    HALOBENCH_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      const double over_c = momentum[axis] * units.inverse_speed_of_light;
      gamma_squared += over_c * over_c;
    }
    const double inverse_gamma = 1 / Kokkos::sqrt(gamma_squared);
    bool is_sound = 0 * gamma_squared + 0 * (2 * weight * units.most_per_weight) == 0;
    moments[0] = weight;
    HALOBENCH_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      moments[1 + axis] = momentum[axis] * inverse_gamma * units.cells_per_speed[axis];
      is_sound = all_hold(is_sound, Kokkos::abs(moments[1 + axis]) <= 1);
    }
    return is_sound;
  }

  /// In three dimensions, some corner of a stencil is faint too often to be worth a test.
  KOKKOS_FORCEINLINE_FUNCTION static bool may_be_faint(const Source& /*source*/,
                                                       double /*factor*/) {
    return true;
  }

  KOKKOS_FORCEINLINE_FUNCTION static double moved(const Source& source, int axis) {
    return pick(Doubles<3>{source.moments[1], source.moments[2], source.moments[3]}, axis);
  }

  /// Rounding may not take a particle further than its `limit`.
  KOKKOS_FORCEINLINE_FUNCTION static int within(int value, int centre, int limit) {
    return Kokkos::min(Kokkos::max(value, centre - limit), centre + limit);
  }
};

/// Charge times velocity, with the shape of the middle of the step.
template <int Order>
struct DirectCurrent : Current<Order> {
  using Base = Current<Order>;
  using Factors = detail::Factors<Order, 1>;

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Factors factors(const typename Base::Source& source,
                                                            int component) const {
    Factors all;
    all.along = weights<false>(source, component, all.first[0]);
    all.second[0] = weights<true>(source, turned(component, 1), all.first[1]);
    all.third[0] = weights<true>(source, turned(component, 2), all.first[2]);
    const double amount = source.moments[0] * pick(this->units.per_weight, component) *
                          Base::moved(source, component);
    for (int i = 0; i <= Order; ++i) all.along[i] *= amount;
    all.extent = {Order + 1, Order + 1, Order + 1};
    return all;
  }

 private:
  template <bool IsNodal>
  KOKKOS_FORCEINLINE_FUNCTION static Doubles<Order + 1> weights(const typename Base::Source& source,
                                                                int axis, int& first) {
    const double end = pick(source.position, axis);
    const double middle = end - 0.5 * Base::moved(source, axis);
    const int half_cells = Base::within(half_cells_of(middle), half_cells_of(end), 1);
    const int anchor = anchor_of(half_cells + (IsNodal ? 1 : 0), Order);
    first = anchor - reach_of<Order>;
    return shape_weights<Order, IsNodal>(middle, anchor);
  }
};

/// The current whose divergence is the change of the nodal charge over the step: Esirkepov,
/// Computer Physics Communications 135 (2001) 144.
template <int Order>
struct EsirkepovCurrent : Current<Order> {
  using Base = Current<Order>;
  using Factors = detail::Factors<Order, 2>;

  /// Without `MayCross` it is quicker, and only the extent is right for a particle whose stencil
  /// moved.
  template <bool MayCross = true>
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Factors factors(const typename Base::Source& source,
                                                            int component) const {
    const Shapes own = shapes<MayCross>(source, component);
    const Shapes second = shapes<MayCross>(source, turned(component, 1));
    const Shapes third = shapes<MayCross>(source, turned(component, 2));
    Factors all;
    const double amount = source.moments[0] * pick(this->units.per_weight, component);
    double passed = 0;  // through the faces so far
    HALOBENCH_UNROLL
    for (int i = 0; i <= Order; ++i) {
      passed += own.before[i] - own.after[i];
      all.along[i] = i < Order || (MayCross && own.crossed != 0) ? amount * passed : 0;
    }
    HALOBENCH_UNROLL
    for (int j = 0; j < Factors::width; ++j) {
      all.second[0][j] = second.mean(j);
      all.second[1][j] = second.change(j);
      all.third[0][j] = third.mean(j);
      all.third[1][j] = third.change(j);
    }
    all.first = {own.first, second.first, third.first};
    all.extent = {Order + own.crossed, Order + 1 + second.crossed, Order + 1 + third.crossed};
    return all;
  }

 private:
  /// The weights of the nodes from `first` on, at both ends of the step.
  struct Shapes {
    Doubles<Order + 2> before;
    Doubles<Order + 2> after;
    int first;
    int crossed;  ///< 1 if the two stencils differ

    // Over the step, the mean product of two weights is that of their means, plus a twelfth of that
    // of their changes. So each change is divided by the root of 12.
    [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION double mean(int node) const {
      return 0.5 * (before[node] + after[node]);
    }
    [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION double change(int node) const {
      return (before[node] - after[node]) * (0.5 * Kokkos::numbers::inv_sqrt3);
    }
  };

  template <bool MayCross>
  KOKKOS_FORCEINLINE_FUNCTION static Shapes shapes(const typename Base::Source& source, int axis) {
    const double end = pick(source.position, axis);
    const double start = end - Base::moved(source, axis);
    const int last = anchor_of(half_cells_of(end) + 1, Order);
    const int found = anchor_of(half_cells_of(start) + 1, Order);
    const int first = MayCross ? Base::within(found, last, 1) : last;
    return {placed(shape_weights<Order, true>(start, first), first > last),
            placed(shape_weights<Order, true>(end, last), last > first),
            Kokkos::min(first, last) - reach_of<Order>, found != last ? 1 : 0};
  }

  KOKKOS_FORCEINLINE_FUNCTION static Doubles<Order + 2> placed(const Doubles<Order + 1>& weights,
                                                               bool is_higher) {
    Doubles<Order + 2> all;
    HALOBENCH_UNROLL
    for (int at = 0; at < Order + 2; ++at) {
      const double if_higher = at > 0 ? weights[at - 1] : 0;
      const double if_lower = at <= Order ? weights[at] : 0;
      all[at] = is_higher ? if_higher : if_lower;
    }
    return all;
  }
};

}  // namespace halobench::detail
