#pragma once

#include "halobench/deposit/detail/tiled.hpp"
#include "halobench/platform/launch.hpp"

namespace halobench {

/// Deposition for any distribution and order of particles.
template <class Physics, int Order = 2, Schedule How = native_schedule>
class AdaptiveDeposit {
  using Sink = detail::OutputSink<Physics>;

 public:
  /// Throws InputError.
  AdaptiveDeposit(const ExecutionSpace& space, const Slice& slice, const Physics& physics = {},
                  const DepositTuning& tuning = {})
      : calls_(space, slice, physics), tiled_(calls_.locator(), tuning) {}

  /// Fences `space`.
  DepositCounts run(const ExecutionSpace& space, const ParticlesOf<Physics>& particles,
                    const Planes<Physics>& planes) {
    const ToolRegion region("halobench::deposit::adaptive");
    detail::require_atomic_adds(planes);
    const auto sources = calls_.begin(space, particles);
    tiled_.sum(space, sources, Sink{sources.physics, planes, sources.locator.inverse_cell_size});
    return calls_.end(space, sources);
  }

  /// Does only the binning that `run` includes, so that it can be timed.
  void bin(const ExecutionSpace& space, const ParticlesOf<Physics>& particles) {
    tiled_.only_bin(space, calls_.begin(space, particles));
  }

  [[nodiscard]] std::int64_t workspace_bytes() const { return tiled_.bytes(); }

 private:
  detail::Calls<Physics, Order, AdaptiveDeposit> calls_;
  detail::Tiled<Physics, Order, Sink, How> tiled_;
};

}  // namespace halobench
