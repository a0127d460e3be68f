#pragma once

#include "halobench/deposit/detail/slice/locator.hpp"
#include "halobench/deposit/detail/source.hpp"
#include "halobench/deposit/detail/tally.hpp"
#include "halobench/platform/ieee_arithmetic.hpp"

namespace halobench::detail {

/// The particles of one call, and the rules for which of them deposit. Every method reads them
/// through this.
template <class Physics>
struct Sources {
  static constexpr int moment_count = Physics::moment_count;
  static constexpr int array_count = 3 + Physics::attribute_count;

  Physics physics;
  Locator locator;
  ParticlesOf<Physics> particles;
  TallyView tally;

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int size() const {
    return static_cast<int>(particles.count);
  }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Particles<0> positions() const {
    return particles.without_attributes();
  }
  [[nodiscard]] Sources part(std::int64_t first, std::int64_t count) const {
    return {physics, locator, particles.part(first, count), tally};
  }
  template <class Visit>
  KOKKOS_FORCEINLINE_FUNCTION void for_each_array(Visit visit) const {
    particles.for_each_array(visit);
  }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION bool is_alive(int particle) const {
    return particles.weight[particle] != 0;
  }

  /// Whether the particle deposits. If not, its moments come back as zeros. Has no branches.
  KOKKOS_FORCEINLINE_FUNCTION bool load(int particle, Source<2, moment_count>& source) const {
    const double x = particles.x[particle];
    const double y = particles.y[particle];
    const Moments<moment_count> moments = moments_of(particle);
    double zero_if_finite = 0;
    for (int m = 0; m < moment_count; ++m) zero_if_finite += 0 * moments.values[m];
    const bool deposits = all_hold(locator.holds(x, y), particles.weight[particle] != 0,
                                   zero_if_finite == 0, !moments.retires);
    source.position = locator.in_cells(x, y);
    for (int m = 0; m < moment_count; ++m) source.moments[m] = deposits ? moments.values[m] : 0;
    return deposits;
  }

  /// Call once for each particle that does not deposit.
  KOKKOS_FUNCTION void count_refusal(int particle) const {
    if (retires(particle)) {
      tally.retire();
    } else if (particles.weight[particle] != 0) {
      tally.reject();
    }
  }

  [[nodiscard]] KOKKOS_FUNCTION bool retires(int particle) const {
    const double weight = particles.weight[particle];
    return weight != 0 && Kokkos::isfinite(weight) &&
           locator.holds(particles.x[particle], particles.y[particle]) &&
           moments_of(particle).retires;
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Moments<moment_count> moments_of(int particle) const {
    Doubles<Physics::attribute_count> attributes;
    for (int a = 0; a < Physics::attribute_count; ++a) {
      attributes[a] = particles.attributes[a][particle];
    }
    return physics.moments(particles.weight[particle], attributes);
  }
};

/// What the methods share: how a call begins and ends. `Method` keeps their kernels apart, as
/// they may be compiled with different floating-point flags.
template <class Physics, int Order, class Method>
class Calls {
 public:
  Calls(const ExecutionSpace& space, const Slice& slice, const Physics& physics,
        FusedMultiplyAdd fusion = FusedMultiplyAdd::allowed)
      : physics_(physics),
        locator_(slice, shape_reach(Order, Physics::has_derivatives)),
        tally_(space, Physics::moment_count) {
    require_ieee_arithmetic<Calls>(space, fusion);
  }

  [[nodiscard]] const Locator& locator() const { return locator_; }
  [[nodiscard]] const Tally& tally() const { return tally_; }

  /// They have no tally yet.
  [[nodiscard]] Sources<Physics> sources_of(const ParticlesOf<Physics>& particles) const {
    require_particle_count(particles.count);
    return {physics_, locator_, particles, {}};
  }

  [[nodiscard]] Sources<Physics> begin(const ExecutionSpace& space,
                                       const ParticlesOf<Physics>& particles) const {
    Sources<Physics> sources = sources_of(particles);
    sources.tally = tally_.restart(space);
    return sources;
  }

  /// Fences.
  [[nodiscard]] DepositCounts end(const ExecutionSpace& space,
                                  const Sources<Physics>& sources) const {
    const DepositCounts counts = tally_.collect(space);
    retire(space, sources, counts);
    return counts;
  }

  /// Weights change only here, so a deposit may read a particle more than once.
  void retire(const ExecutionSpace& space, const Sources<Physics>& sources,
              const DepositCounts& counts) const {
    if (counts.retired == 0) return;
    Kokkos::parallel_for("halobench::deposit::retire", Range(space, 0, sources.particles.count),
                         Retire{sources});
    space.fence("halobench::deposit::retire");
  }

  struct Retire {
    Sources<Physics> sources;

    KOKKOS_FUNCTION void operator()(int particle) const {
      if (sources.retires(particle)) sources.particles.weight[particle] = 0;
    }
  };

 private:
  Physics physics_;
  Locator locator_;
  Tally tally_;
};

}  // namespace halobench::detail
