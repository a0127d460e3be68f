#pragma once

#include <algorithm>
#include <type_traits>

#include "halobench/deposit/detail/direct.hpp"
#include "halobench/deposit/detail/task_cpu.hpp"
#include "halobench/deposit/detail/task_gpu.hpp"

namespace halobench::detail {

/// Bins particles, and sums their moments tile by tile into a sink.
template <class Physics, int Order, class Sink, Schedule How>
class Tiled {
  using Kernel = std::conditional_t<How == Schedule::gpu, GpuTask<Physics, Order, Sink>,
                                    CpuTask<Physics, Order, Sink>>;
  using Copy = Source<Physics::moment_count>;

 public:
  /// `sink_bytes` is the workspace that the caller holds itself. Throws InputError.
  Tiled(const Locator& locator, const DepositTuning& tuning, std::int64_t sink_bytes = 0)
      : tuning_(in_effect(tuning)),
        bins_(Tiling(locator, Order, Kernel::shape(tuning_)), tuning_),
        spare_bytes_(3 * std::int64_t{sizeof(double)} * locator.stored[0] * locator.stored[1] *
                         (Physics::output_count + Physics::field_count) -
                     sink_bytes) {}

  /// Whether one CPU thread adds this many particles sooner than it could wake the others.
  static bool is_serial(std::int64_t particles) {
    return How == Schedule::cpu && particles <= cpu_tuning::slice_serial_particles;
  }

  void sum(const ExecutionSpace& space, const Sources<Physics>& sources, const Sink& sink) {
    if (needs_bins(sources.particles.count)) {
      bin(space, sources, [&](int tasks, const Binned<Physics>& binned) {
        Kernel::launch(space, tasks, binned, sink);
      });
    } else if constexpr (How == Schedule::cpu) {
      LoneParticles<Physics, Order, Sink>::sum_all(sources, sink);
    } else if constexpr (!Sink::is_scaled) {
      Kokkos::parallel_for("halobench::deposit::tiles::few",
                           Range(space, 0, sources.particles.count),
                           AtomicStencils<Physics, Order>{sources, sink.planes});
    }
  }

  /// Does only the binning that `sum` includes.
  void only_bin(const ExecutionSpace& space, const Sources<Physics>& sources) {
    if (needs_bins(sources.particles.count)) bin(space, sources, [](auto&&...) {});
  }

  [[nodiscard]] std::int64_t bytes() const { return bins_.bytes() + copies_.bytes(); }

 private:
  /// A CPU's schedule keeps the defaults.
  static DepositTuning in_effect(const DepositTuning& tuning) {
    require_valid_tuning(tuning);
    return How == Schedule::gpu ? tuning : DepositTuning{};
  }

  [[nodiscard]] bool needs_bins(std::int64_t particles) const {
    if (How == Schedule::cpu) return !is_serial(particles);
    return Sink::is_scaled || particles > tuning_.max_atomic_particles;
  }

  /// Calls `use(tasks, binned)` for all particles, or for each of a few runs of them if their
  /// copies would take more memory than the particles and three grids.
  template <class Use>
  void bin(const ExecutionSpace& space, const Sources<Physics>& sources, Use use) {
    const std::int64_t count = sources.particles.count;
    std::int64_t per_run = count;
    for (std::int64_t first = 0; first < count;) {
      Sources<Physics> run = sources;
      run.particles = sources.particles.part(first, std::min(per_run, count - first));
      const BinTotals totals = bins_.count_per_tile(space, run.particles.without_attributes());
      const std::int64_t room = room_for_copies(count);
      if (totals.copies > room) {
        const std::int64_t runs = (run.particles.count + room - 1) / room;
        per_run = (run.particles.count / runs / chunk_size + 1) * chunk_size;
        continue;
      }
      const Binned<Physics> binned{run, bins_.tiling(), bins_.tasks(), bins_.pieces(),
                                   copies_.reserve(space, totals.copies, room)};
      launch_teams("halobench::deposit::bins::scatter", space, bins_.chunks().teams(),
                   bins_.threads_per_team(), 0,
                   ScatterToTiles<Physics, How, Sink>{binned, bins_.chunks()});
      use(totals.tasks, binned);
      first += run.particles.count;
    }
  }

  [[nodiscard]] std::int64_t room_for_copies(std::int64_t particles) const {
    constexpr std::int64_t particle_bytes = sizeof(double) * (3 + Physics::attribute_count);
    // The pieces by tile may yet grow, in another run or call.
    constexpr std::int64_t piece_bytes = sizeof(Piece) * max_pieces / chunk_size;
    const std::int64_t bytes =
        particles * (particle_bytes - piece_bytes) + spare_bytes_ - bins_.bytes();
    // However little room that leaves, the particles are taken in at most this many runs.
    constexpr std::int64_t most_runs = 8;
    return std::max(
        {bytes / std::int64_t{sizeof(Copy)}, particles / most_runs, std::int64_t{4} * chunk_size});
  }

  DepositTuning tuning_;
  TileBins<How> bins_;
  Workspace<Copy> copies_{"halobench::deposit::bins::copies"};
  std::int64_t spare_bytes_;
};

}  // namespace halobench::detail
