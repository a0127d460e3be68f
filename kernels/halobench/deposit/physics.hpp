#pragma once

#include <Kokkos_Core.hpp>
#include <concepts>
#include <cstdint>

// What a deposit is told: the physics, its particles and its planes. docs/library-deposition.md has
// an example.
namespace halobench {

template <int Count>
using Doubles = Kokkos::Array<double, Count>;

/// The amounts that one particle spreads over the cells round it.
template <int Count>
struct Moments {
  Doubles<Count> values;
  /// The particle deposits nothing, is counted, and has its weight set to zero.
  bool retires = false;
};

/// A base for physics that adds each moment to a plane of its own. The derived class supplies
///   Moments<Count> moments(double weight, const Doubles<Attributes>&) const.
template <int Attributes, int Count>
struct PlainPhysics {
  static constexpr int attribute_count = Attributes;
  static constexpr int moment_count = Count;
  static constexpr int field_count = 0;
  static constexpr int output_count = Count;
  static constexpr bool has_derivatives = false;

  /// What a cell's outputs gain. It must be linear in `cell.value(m)` and, with `has_derivatives`,
  /// in `cell.d_dx(m)` and `cell.d_dy(m)`: `cell` may hold one particle's share, or a sum of many.
  template <class Cell>
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Doubles<Count> combine(
      const Cell& cell, const Doubles<0>& /*fields*/) const {
    Doubles<Count> outputs;
    for (int m = 0; m < Count; ++m) outputs[m] = cell.value(m);
    return outputs;
  }
};

namespace detail {

/// Stands for the cells that `combine` is given.
struct AnyCell {
  [[nodiscard]] KOKKOS_FUNCTION static double value(int /*moment*/) { return 0; }
  [[nodiscard]] KOKKOS_FUNCTION static double d_dx(int /*moment*/) { return 0; }
  [[nodiscard]] KOKKOS_FUNCTION static double d_dy(int /*moment*/) { return 0; }
};

}  // namespace detail

/// What a deposit in a slice needs of its physics. `PlainPhysics` supplies all but `moments`.
template <class P>
concept DepositPhysics = std::copy_constructible<P> && (P::attribute_count >= 0) &&
                         (P::moment_count > 0) && (P::field_count >= 0) && (P::output_count > 0) &&
                         requires(const P physics, Doubles<P::attribute_count> attributes,
                                  Doubles<P::field_count> fields) {
                           { P::has_derivatives } -> std::convertible_to<bool>;
                           {
                             physics.moments(1.0, attributes)
                           } -> std::convertible_to<Moments<P::moment_count>>;
                           {
                             physics.combine(detail::AnyCell{}, fields)
                           } -> std::convertible_to<Doubles<P::output_count>>;
                         };

/// Device arrays of `count` values each, which the caller owns.
template <int Attributes>
struct Particles {
  std::int64_t count = 0;
  const double* x = nullptr;
  const double* y = nullptr;
  /// Zero marks a dead particle, whose other values may be anything.
  double* weight = nullptr;
  Kokkos::Array<const double*, Attributes> attributes{};

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Particles<0> without_attributes() const {
    return {count, x, y, weight};
  }

  template <class Visit>
  KOKKOS_FORCEINLINE_FUNCTION void for_each_array(Visit visit) const {
    visit(x);
    visit(y);
    visit(weight);
    for (int a = 0; a < Attributes; ++a) visit(attributes[a]);
  }

  [[nodiscard]] Particles part(std::int64_t first, std::int64_t size) const {
    Particles some{size, x + first, y + first, weight + first};
    for (int a = 0; a < Attributes; ++a) some.attributes[a] = attributes[a] + first;
    return some;
  }
};

template <class Physics>
using ParticlesOf = Particles<Physics::attribute_count>;

/// Device arrays of `Slice::plane_size()` values each, which the caller owns. A deposit adds to the
/// outputs. The fields must be finite, ghosts included.
template <class Physics>
struct Planes {
  Kokkos::Array<double*, Physics::output_count> outputs{};
  Kokkos::Array<const double*, Physics::field_count> fields{};
};

/// The living particles that deposited nothing.
struct DepositCounts {
  std::int64_t rejected = 0;  ///< off the grid, or with a position or moment that is not finite
  std::int64_t retired = 0;   ///< at the physics' request

  bool operator==(const DepositCounts&) const = default;
};

}  // namespace halobench
