#pragma once

#include <cstdint>

#include "halobench/deposit/detail/bands.hpp"
#include "halobench/deposit/detail/binned.hpp"
#include "halobench/deposit/detail/boxes/sinks.hpp"
#include "halobench/deposit/detail/boxes/tiling.hpp"

namespace halobench::detail {

/// The particles of one call. Those deposit that have a tile, and that `load` accepts.
template <class Physics>
struct BoxSources {
  using Source = typename Physics::Source;
  static constexpr int array_count = 4 + Physics::attribute_count;

  Physics physics;
  BoxTiling tiling;
  MeshParticles particles;
  Kokkos::Array<const double*, Physics::attribute_count> attributes;
  TallyView tally;

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int size() const {
    return static_cast<int>(particles.count);
  }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION MeshParticles positions() const { return particles; }

  [[nodiscard]] BoxSources part(std::int64_t first, std::int64_t count) const {
    const auto& [x, y, z] = particles.position;
    BoxSources some = *this;
    some.particles = {
        count, {x + first, y + first, z + first}, particles.mass + first, particles.box + first};
    for (int a = 0; a < Physics::attribute_count; ++a) some.attributes[a] += first;
    return some;
  }

  template <class Visit>
  KOKKOS_FORCEINLINE_FUNCTION void for_each_array(Visit visit) const {
    for (int axis = 0; axis < 3; ++axis) visit(particles.position[axis]);
    visit(particles.mass);
    for (int a = 0; a < Physics::attribute_count; ++a) visit(attributes[a]);
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION bool is_alive(int particle) const {
    return particles.mass[particle] != 0;
  }

  /// Whether the particle is alive and sound. If not, its moments come back as zeros. Has no
  /// branches.
  KOKKOS_FORCEINLINE_FUNCTION bool load(int particle, Source& source) const {
    HALOBENCH_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      tiling.axes[axis].to_cells(particles.position[axis][particle], source.position[axis]);
    }
    Doubles<Physics::attribute_count> values;
    for (int a = 0; a < Physics::attribute_count; ++a) values[a] = attributes[a][particle];
    const double weight = particles.mass[particle];
    const bool deposits = all_hold(physics.prepare(weight, values, source.moments), weight != 0);
    HALOBENCH_UNROLL
    for (int m = 0; m < Source::size - 3; ++m) source.moments[m] = deposits ? source.moments[m] : 0;
    return deposits;
  }

  /// Whether the particle is within its box's reach.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION bool fits(int particle) const {
    int tile = no_tile;
    tiling.find_in_box(particles.box[particle], particles, particle, 1, &tile);
    return tile != no_tile;
  }

  /// Call once for each particle that does not deposit.
  KOKKOS_FORCEINLINE_FUNCTION void count_refusal(int particle) const {
    if (is_alive(particle)) tally.reject();
  }
};

/// One call's particles and sink, as the engine sees many boxes.
template <class BoxPhysics, class BoxSink>
struct BoxJob {
  using Physics = BoxPhysics;
  using Sink = BoxSink;
  using Sources = BoxSources<Physics>;
  using Source = typename Physics::Source;
  using Factors = typename Physics::Factors;
  using Tiling = BoxTiling;
  static constexpr int moment_count = max_components;
  /// The most that a particle adds to one point, as a whole stencil can wrap round onto it.
  static constexpr int terms_per_cell = Factors::length * Factors::width * Factors::width;
  /// For each component, the largest magnitude before scaling.
  using Largest = Doubles<Physics::components>;

  Sources sources;
  Sink sink;

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION bool may_be_faint(const Source& source) const {
    return Physics::may_be_faint(source, sink.factor(0));
  }

  /// The factors of one component, at the sink's scale.
  KOKKOS_FORCEINLINE_FUNCTION Factors scaled_factors(const Source& source, int component,
                                                     double& largest) const {
    Factors factors = sources.physics.factors(source, component);
    const double factor =
        pick(Doubles<3>{sink.factor(0), sink.factor(1), sink.factor(2)}, component);
    HALOBENCH_UNROLL
    for (int i = 0; i < Factors::length; ++i)
      take_to_scale<Sink>(factors.along[i], factor, largest);
    return factors;
  }

  /// Adds each of a particle's terms to the sink.
  template <SharedWith Others>
  KOKKOS_FORCEINLINE_FUNCTION void add(const Source& source, int box, Largest& largest) const {
    HALOBENCH_UNROLL
    for (int c = 0; c < Physics::components; ++c) {
      const Factors factors = scaled_factors(source, c, largest[c]);
      const StoredStencil stencil(sink.stored(box, c), c, factors.first);
      factors.for_each_term([&](int i, int j, int k, double term) {
        sink.template add<Others>(c, stencil.at(i, j, k),
                                  Sink::template to_words<typename Sink::Word>(term));
      });
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION void note_magnitudes(const Largest& largest) const {
    for (int c = 0; Sink::is_scaled && c < Physics::components; ++c) {
      sources.tally.note_magnitude(c, largest[c]);
    }
  }

  /// Calls `visit(component, point, term)` for at least the lifted terms that are faint in `bands`.
  template <class Visit>
  KOKKOS_FORCEINLINE_FUNCTION void for_each_faint_term(
      int particle, const Kokkos::Array<Band, moment_count>& bands, Visit visit) const {
    Source source;
    if (!sources.load(particle, source) ||
        !Physics::may_be_faint(source, bands[0].lift * bands[0].last_factor) ||
        !sources.fits(particle)) {
      return;
    }
    for (int c = 0; c < Physics::components; ++c) {
      Factors factors = sources.physics.factors(source, c);
      for (int i = 0; i < Factors::length; ++i) factors.along[i] *= bands[c].lift;
      if (factors.least_term() * bands[c].last_factor >= 2 * faint_bound) continue;
      const StoredStencil stencil(sink.stored(sources.particles.box[particle], c), c,
                                  factors.first);
      factors.for_each_term(
          [&](int i, int j, int k, double term) { visit(c, stencil.at(i, j, k), term); });
    }
  }
};

/// A thread for each particle, with no binning. With atomic adds it is the published method.
template <class Job, SharedWith Others>
struct EachParticle {
  Binned<Job> all;

  KOKKOS_FUNCTION void operator()(int particle) const {
    typename Job::Source source;
    if (!all.sources.fits(particle)) {
      all.sources.count_refusal(particle);
    } else if (all.take(particle, source)) {
      typename Job::Largest largest{};
      all.template add<Others>(source, all.sources.particles.box[particle], largest);
      all.note_magnitudes(largest);
    }
  }
};

}  // namespace halobench::detail
