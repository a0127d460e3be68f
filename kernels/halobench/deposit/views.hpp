#pragma once

#include <Kokkos_Core.hpp>
#include <array>
#include <cstdint>
#include <string>

#include "halobench/deposit/mesh.hpp"
#include "halobench/deposit/physics.hpp"
#include "halobench/deposit/slice.hpp"
#include "halobench/deposit/yee.hpp"
#include "halobench/input_error.hpp"

// A deposit's arguments from Kokkos Views, which must outlive the call. Each function throws
// InputError for a View of the wrong size or with gaps.
namespace halobench {
namespace detail {

template <class View>
  requires Kokkos::is_view_v<View>
auto* dense_data(const View& view, std::size_t size, const char* name) {
  static_assert(Kokkos::SpaceAccessibility<ExecutionSpace, typename View::memory_space>::accessible,
                "the device cannot read this View; give one in its memory");
  if (view.size() != size || (size > 1 && !view.span_is_contiguous())) {
    throw InputError(std::string(name) + ": a View has gaps, or " + std::to_string(view.size()) +
                     " values; give " + std::to_string(size) + " in a row");
  }
  return view.data();
}

template <class View>
Kokkos::Array<const double*, 3> dense_data(const std::array<View, 3>& views, std::size_t size,
                                           const char* name) {
  return {dense_data(views[0], size, name), dense_data(views[1], size, name),
          dense_data(views[2], size, name)};
}

}  // namespace detail

/// For a slice, with the attributes in the physics' order.
template <class X, class Y, class Weight, class... Attributes>
Particles<sizeof...(Attributes)> slice_particles(const X& x, const Y& y, const Weight& weight,
                                                 const Attributes&... attributes) {
  const std::size_t count = x.size();
  return {static_cast<std::int64_t>(count),
          detail::dense_data(x, count, "x"),
          detail::dense_data(y, count, "y"),
          detail::dense_data(weight, count, "weight"),
          {detail::dense_data(attributes, count, "attributes")...}};
}

/// One of a slice's `Planes`. A View of rank 2 has the indices (x, y) if its first is the fastest,
/// and else (y, x).
template <class View>
auto* slice_plane(const Slice& slice, const View& view) {
  static_assert(View::rank == 1 || View::rank == 2, "a plane has one index or two");
  if constexpr (View::rank == 2) {
    if (view.extent_int(view.stride(0) < view.stride(1) ? 0 : 1) != slice.stored(0)) {
      throw InputError("planes: a View's fastest index is not x; give it " +
                       std::to_string(slice.stored(0)) + " values, ghosts included");
    }
  }
  return detail::dense_data(view, slice.plane_size(), "planes");
}

template <class Position, class Mass, class Number>
MeshParticles mesh_particles(const std::array<Position, 3>& position, const Mass& mass,
                             const Number& box) {
  const std::size_t count = mass.size();
  return {static_cast<std::int64_t>(count), detail::dense_data(position, count, "position"),
          detail::dense_data(mass, count, "mass"), detail::dense_data(box, count, "box")};
}

template <class Position, class Momentum, class Weight, class Number>
YeeParticles yee_particles(const std::array<Position, 3>& position,
                           const std::array<Momentum, 3>& momentum, const Weight& weight,
                           const Number& box) {
  const std::size_t count = weight.size();
  return {static_cast<std::int64_t>(count), detail::dense_data(position, count, "position"),
          detail::dense_data(momentum, count, "momentum"),
          detail::dense_data(weight, count, "weight"), detail::dense_data(box, count, "box")};
}

}  // namespace halobench
