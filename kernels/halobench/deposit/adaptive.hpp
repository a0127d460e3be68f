#pragma once

#include "halobench/deposit/detail/slice/engine.hpp"
#include "halobench/platform/launch.hpp"

namespace halobench {

/// Deposition for any distribution and order of particles.
template <DepositPhysics Physics, int Order = 2, Schedule How = native_schedule>
class AdaptiveDeposit {
  using Job = detail::SliceJob<Physics, Order, detail::OutputSink<Physics>>;

 public:
  /// Throws InputError.
  AdaptiveDeposit(const ExecutionSpace& space, const Slice& slice, const Physics& physics = {},
                  const DepositTuning& tuning = {})
      : calls_(space, slice, physics),
        tiled_(detail::make_slice_engine<Job, How>(calls_.locator(), tuning)) {}

  /// Fences `space`.
  DepositCounts run(const ExecutionSpace& space, const ParticlesOf<Physics>& particles,
                    const Planes<Physics>& planes) {
    const ToolRegion region("halobench::deposit::adaptive");
    detail::require_atomic_adds(planes);
    const auto sources = calls_.begin(space, particles);
    tiled_.sum(space, job_of(sources, planes));
    return calls_.end(space, sources);
  }

  /// Does only the binning that `run` includes, so that it can be timed.
  void bin(const ExecutionSpace& space, const ParticlesOf<Physics>& particles) {
    tiled_.only_bin(space, job_of(calls_.begin(space, particles), {}));
  }

  [[nodiscard]] std::int64_t workspace_bytes() const { return tiled_.bytes(); }

 private:
  static Job job_of(const detail::Sources<Physics>& sources, const Planes<Physics>& planes) {
    return {sources, {{}, sources.physics, planes, sources.locator.inverse_cell_size}};
  }

  detail::Calls<Physics, Order, AdaptiveDeposit> calls_;
  detail::Tiled<detail::SliceKernel<Job, How>, How> tiled_;
};

}  // namespace halobench
