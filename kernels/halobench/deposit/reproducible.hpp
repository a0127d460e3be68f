#pragma once

#include "halobench/deposit/detail/fixed_point_grid.hpp"
#include "halobench/deposit/detail/tiled.hpp"
#include "halobench/platform/launch.hpp"

#ifndef HALOBENCH_NO_FUSED_MULTIPLY_ADD
#error "fused multiply-add would change the bits: link halobench::reproducible, which turns it off"
#endif

namespace halobench {

/// AdaptiveDeposit with exact sums: the same bits for any run, thread count, particle order and
/// back end. docs/deposition.md gives the error bound.
///
/// The sums' scale follows from the largest moments, which only a pass over the particles can tell.
/// A call tries the last call's scale, and sums again if that was not the right one. So keep one
/// object for each species. The result never depends on earlier calls.
template <class Physics, int Order = 2, Schedule How = native_schedule>
class ReproducibleDeposit {
  using Grid = detail::FixedPointGrid<Physics, How>;

 public:
  /// Throws InputError.
  ReproducibleDeposit(const ExecutionSpace& space, const Slice& slice, const Physics& physics = {},
                      const DepositTuning& tuning = {})
      : calls_(space, slice, physics, detail::FusedMultiplyAdd::refused),
        grid_(space, calls_.locator()),
        tiled_(calls_.locator(), tuning, grid_.bytes()) {}

  /// Fences `space`.
  DepositCounts run(const ExecutionSpace& space, const ParticlesOf<Physics>& particles,
                    const Planes<Physics>& planes) {
    const ToolRegion region("halobench::deposit::reproducible");
    const Step step{space, tiled_.is_serial(particles.count) ? Runner::serial : Runner::device};
    for (;;) {
      const auto sources = calls_.begin(space, particles);
      const auto sink = grid_.open(step, scales_);
      tiled_.sum(space, sources, sink);
      const DepositCounts counts = calls_.tally().collect(space);
      if (update_scales(particles.count)) continue;
      grid_.add_to_outputs(step, sink, sources.physics, sources.locator, planes);
      calls_.retire(space, sources, counts);
      space.fence("halobench::deposit::reproducible");
      return counts;
    }
  }

  /// Does only the binning that `run` includes, so that it can be timed.
  void bin(const ExecutionSpace& space, const ParticlesOf<Physics>& particles) {
    tiled_.only_bin(space, calls_.begin(space, particles));
  }

  [[nodiscard]] std::int64_t workspace_bytes() const { return tiled_.bytes() + grid_.bytes(); }

 private:
  /// Returns whether any scale changed. A moment that was zero throughout is right at any scale.
  bool update_scales(std::int64_t particles) {
    bool has_changed = false;
    for (int m = 0; m < Physics::moment_count; ++m) {
      const int exponent = calls_.tally().largest_exponents()[m];
      const detail::Scale scale(exponent, particles);
      if (exponent == 0 || scale == scales_[m]) continue;
      scales_[m] = scale;
      has_changed = true;
    }
    return has_changed;
  }

  detail::Calls<Physics, Order, ReproducibleDeposit> calls_;
  Grid grid_;
  detail::Tiled<Physics, Order, typename Grid::Sink, How> tiled_;
  Kokkos::Array<detail::Scale, Physics::moment_count> scales_;
};

}  // namespace halobench
