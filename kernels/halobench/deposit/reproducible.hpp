#pragma once

#include "halobench/deposit/detail/exact.hpp"
#include "halobench/deposit/detail/slice/engine.hpp"
#include "halobench/deposit/detail/slice/fixed_point_grid.hpp"
#include "halobench/deposit/detail/slice/isolated_cpu.hpp"
#include "halobench/platform/launch.hpp"

#ifndef HALOBENCH_NO_FUSED_MULTIPLY_ADD
#error "fused multiply-add would change the bits: give this file to halobench_reproducible_sources"
#endif

namespace halobench {

/// AdaptiveDeposit with exact sums: the same bits for any run, thread count, particle order and
/// back end. docs/deposition.md gives the error bound.
///
/// The sums' scale follows from the largest moments, which only a pass over the particles can tell.
/// A call tries the last call's scale, and sums again if that was not the right one. So keep one
/// object for each species. The result never depends on earlier calls.
template <DepositPhysics Physics, int Order = 2, Schedule How = native_schedule>
class ReproducibleDeposit {
  using Grid = detail::FixedPointGrid<Physics, How>;
  using Sink = typename Grid::Sink;
  using Job = detail::SliceJob<Physics, Order, Sink>;

 public:
  /// Throws InputError.
  ReproducibleDeposit(const ExecutionSpace& space, const Slice& slice, const Physics& physics = {},
                      const DepositTuning& tuning = {})
      : calls_(space, slice, physics, detail::FusedMultiplyAdd::refused),
        grid_(space, calls_.locator()),
        tiled_(detail::make_slice_engine<Job, How>(calls_.locator(), tuning, grid_.bytes()),
               MPI_COMM_NULL) {}

  /// Fences `space`.
  DepositCounts run(const ExecutionSpace& space, const ParticlesOf<Physics>& particles,
                    const Planes<Physics>& planes) {
    const ToolRegion region("halobench::deposit::reproducible");
    const auto sources = calls_.sources_of(particles);
    const auto others = without_isolated(space, sources);
    const Step step = step_for(space, others.size());
    const DepositCounts counts =
        tiled_.run(step, calls_.tally(), others, Outputs{*this, step, others, planes});
    if constexpr (How == Schedule::cpu)
      isolated_.add_to_outputs(step_for(space, sources.size()), sources, planes);
    calls_.retire(space, sources, counts);
    space.fence("halobench::deposit::reproducible");
    return counts;
  }

  /// Does only the binning that `run` includes, so that it can be timed.
  void bin(const ExecutionSpace& space, const ParticlesOf<Physics>& particles) {
    tiled_.only_bin(space, without_isolated(space, calls_.begin(space, particles)));
  }

  [[nodiscard]] std::int64_t workspace_bytes() const {
    return tiled_.bytes() + grid_.bytes() + isolated_.bytes();
  }

 private:
  static Step step_for(const ExecutionSpace& space, int particles) {
    const bool is_serial =
        How == Schedule::cpu && particles <= cpu_tuning::deposit_serial_particles;
    return {space, is_serial ? Runner::serial : Runner::device};
  }

  detail::Sources<Physics> without_isolated(const ExecutionSpace& space,
                                            const detail::Sources<Physics>& all) {
    if constexpr (How == Schedule::cpu) {
      return isolated_.set_apart(space, all);
    } else {
      return all;
    }
  }

  /// The grid of one call, for the engine.
  struct Outputs {
    ReproducibleDeposit& deposit;
    const Step& step;
    const detail::Sources<Physics>& sources;
    const Planes<Physics>& planes;

    [[nodiscard]] Sink open(const Kokkos::Array<detail::Scale, Job::moment_count>& scales) const {
      return deposit.grid_.open(step, scales);
    }
    [[nodiscard]] bool round_first(const Sink& sink) const {
      deposit.grid_.add_to_outputs(step, sink, sources.physics, sources.locator, planes);
      return deposit.calls_.tally().met_faint();
    }
    void round_further(const Sink& sink, bool has_sums) const {
      if (has_sums) {
        deposit.grid_.add_to_outputs(step, sink, sources.physics, sources.locator, planes);
      } else {
        deposit.grid_.close_unused();
      }
    }
  };

  detail::Calls<Physics, Order, ReproducibleDeposit> calls_;
  Grid grid_;
  detail::ExactTiled<detail::SliceKernel<Job, How>, How> tiled_;
  detail::IsolatedParticles<Job> isolated_;
};

}  // namespace halobench
