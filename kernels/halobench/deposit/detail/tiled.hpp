#pragma once

#include <algorithm>
#include <cstdint>

#include "halobench/deposit/detail/scatter_to_tiles.hpp"

namespace halobench::detail {

/// The engine of every deposit of ours. It bins particles, and sums them tile by tile into a sink.
/// The `Kernel` knows the dimension, the physics, the shape and the accumulator. It gives the
/// tiles' `shape`, can `launch` their tasks, and can `sum_few` particles without any.
template <class Kernel, Schedule How>
class Tiled {
  using Job = typename Kernel::Job;
  using Source = typename Job::Source;
  using Tiling = typename Job::Tiling;

 public:
  /// A CPU's schedule keeps the defaults. Throws InputError.
  static DepositTuning in_effect(const DepositTuning& tuning) {
    require_valid_tuning(tuning);
    return How == Schedule::gpu ? tuning : DepositTuning{};
  }

  /// `tiling` has the kernel's shape for this tuning. The workspace may take `spare_bytes` more
  /// than the particles do.
  Tiled(const Tiling& tiling, const DepositTuning& tuning, std::int64_t spare_bytes)
      : few_(Kernel::few(tiling, tuning)), bins_(tiling, tuning), spare_bytes_(spare_bytes) {}

  void sum(const ExecutionSpace& space, const Job& job, std::uint8_t* faint_chunks = nullptr) {
    const Binned<Job> all = unbinned(job, faint_chunks);
    if (job.sources.size() <= few_) {
      Kernel::sum_few(space, all);
    } else {
      bin(space, all,
          [&](int tasks, const Binned<Job>& binned) { Kernel::launch(space, tasks, binned); });
    }
  }

  /// Does only the binning that `sum` includes.
  void only_bin(const ExecutionSpace& space, const Job& job, std::uint8_t* faint_chunks = nullptr) {
    if (job.sources.size() > few_) bin(space, unbinned(job, faint_chunks), [](auto&&...) {});
  }

  [[nodiscard]] std::int64_t bytes() const { return bins_.bytes() + copies_.bytes(); }

 private:
  // NOLINTNEXTLINE(readability-non-const-parameter): kernels write through the copy
  [[nodiscard]] Binned<Job> unbinned(const Job& job, std::uint8_t* faint_chunks) const {
    Binned<Job> all{job, bins_.tiling()};
    all.faint_chunks = faint_chunks;
    return all;
  }

  /// Calls `use(tasks, binned)` for all particles, or for each of a few runs of them if their
  /// copies would take too much memory.
  template <class Use>
  void bin(const ExecutionSpace& space, const Binned<Job>& all, Use use) {
    const std::int64_t count = all.sources.size();
    std::int64_t per_run = count;
    for (std::int64_t first = 0; first < count;) {
      const std::int64_t size = std::min(per_run, count - first);
      Binned<Job> run = all;
      run.sources = all.sources.part(first, size);
      const BinTotals totals = bins_.count_per_tile(space, run.sources.positions());
      const std::int64_t room = room_for_copies(count);
      if (totals.copies > room) {
        const std::int64_t runs = (size + room - 1) / room;
        per_run = (size / runs / chunk_size + 1) * chunk_size;
        continue;
      }
      if (run.faint_chunks != nullptr) run.faint_chunks += first / chunk_size;
      run.tasks = bins_.tasks();
      run.pieces = bins_.pieces();
      run.copies = copies_.reserve(space, totals.copies, room);
      launch_teams("halobench::deposit::bins::scatter", space, bins_.chunks().teams(),
                   bins_.threads_per_team(), 0, ScatterToTiles<Job, How>{run, bins_.chunks()});
      use(totals.tasks, run);
      first += size;
    }
  }

  [[nodiscard]] std::int64_t room_for_copies(std::int64_t particles) const {
    constexpr std::int64_t particle_bytes = sizeof(double) * Job::Sources::array_count;
    // The pieces by tile may yet grow, in another run or call.
    constexpr std::int64_t piece_bytes = sizeof(Piece) * max_pieces / chunk_size;
    const std::int64_t bytes = particles * (particle_bytes - piece_bytes) - particles / chunk_size +
                               spare_bytes_ - bins_.bytes();
    // However little room that leaves, the particles are taken in at most this many runs.
    constexpr std::int64_t most_runs = 8;
    return std::max({bytes / std::int64_t{sizeof(Source)}, particles / most_runs,
                     std::int64_t{4} * chunk_size});
  }

  std::int64_t few_;
  TileBins<Tiling, How> bins_;
  Workspace<Source> copies_{"halobench::deposit::bins::copies"};
  std::int64_t spare_bytes_;
};

}  // namespace halobench::detail
