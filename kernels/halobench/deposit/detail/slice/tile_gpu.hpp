#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>

#include "halobench/deposit/detail/slice/direct.hpp"
#include "halobench/deposit/detail/slice/sinks.hpp"
#include "halobench/deposit/detail/slice/tiling.hpp"
#include "halobench/deposit/detail/task_gpu.hpp"

namespace halobench::detail {

/// A GPU team sums one task of a slice, with a list for each anchor.
template <class SliceJob>
struct SliceTeam {
  using Job = SliceJob;
  using Physics = typename Job::Physics;
  using Sink = typename Job::Sink;
  using Word = typename Sink::Word;
  static constexpr int order = Job::order;

  static constexpr int width_shift = 5;
  static constexpr int tile_width = 1 << width_shift;

  /// More moments would not fit a thread's registers: they take further walks of the lists.
  static constexpr int moments_per_walk =
      std::min(Physics::moment_count, (order < 3 ? 4 : 2) / Sink::words);
  static constexpr int border = 2 * Sink::margin;
  static constexpr int reached_width = tile_width + order + border;
  static constexpr int pitch = tile_width + order + 2 * border;
  /// The window holds one row of every plane before the next, so that no index depends on the
  /// tile's height.
  static constexpr int row_words = pitch * Sink::words * moments_per_walk;

  static TileShape shape(const DepositTuning& tuning) {
    return {{width_shift, std::countr_zero(static_cast<unsigned>(tuning.tile_height)), 0},
            tuning.chunks_per_task,
            tuning.copies_per_task};
  }

  /// Exact sums always bin.
  static std::int64_t few(const SliceTiling& /*tiling*/, const DepositTuning& tuning) {
    return Sink::is_scaled ? 0 : tuning.max_atomic_particles;
  }

  static void sum_few([[maybe_unused]] const ExecutionSpace& space,
                      [[maybe_unused]] const Binned<Job>& all) {
    if constexpr (!Sink::is_scaled) {
      Kokkos::parallel_for("halobench::deposit::tiles::few", Range(space, 0, all.sources.size()),
                           AtomicStencils<Physics, order>{all.sources, all.sink.planes});
    }
  }

  static void launch(const ExecutionSpace& space, int tasks, const Binned<Job>& binned) {
    const TileShape& shape = binned.tiling.shape;
    const int height = 1 << shape.shift[1];
    const SliceTeam kernel{binned, tile_width * height, row_words * (height + order + 2 * border),
                           reached_width * (height + order + border)};
    const std::size_t bytes =
        kernel.window_words * sizeof(Word) + GpuTask<Job>::scratch_bytes(shape, kernel.cells);
    // Two teams on a multiprocessor, so that one works while the other waits at a barrier.
    launch_teams<Kokkos::LaunchBounds<256, 2>>("halobench::deposit::tiles::sum", space, tasks,
                                               kernel.cells, bytes, kernel);
  }

  Binned<Job> binned;
  int cells;
  int window_words;
  int reached_cells;  ///< of the window: those that gain something

  struct Work : GpuTask<Job> {
    Word* window;
    Kokkos::Array<int, 2> corner;

    [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Word& at(int word, int m, int i, int j) const {
      return window[(j + border) * row_words + (m * Sink::words + word) * pitch + i + border];
    }
  };

  KOKKOS_FUNCTION void operator()(const Team& team) const {
    Word* const window = scratch_array<Word>(team, window_words);
    const GpuTask<Job> task(team, binned, cells);
    const Work work{task, window, binned.tiling.first_anchor(task.task.tile)};
    work.link(cells, [&](int slot) { return list_of(work, slot); });
    walk_from<0>(work);
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int list_of(const Work& work, int slot) const {
    const Locator& locator = binned.sources.locator;
    Doubles<2> position;
    if (work.task.is_copies) {
      position = binned.copies[work.task.begin + slot].position;
    } else {
      const int particle = work.particle_of(slot);
      const auto& particles = binned.sources.particles;
      position = locator.in_cells(particles.x[particle], particles.y[particle]);
    }
    return locator.anchor(0, position[0], order) - work.corner[0] +
           (locator.anchor(1, position[1], order) - work.corner[1]) * tile_width;
  }

  template <int First>
  KOKKOS_FORCEINLINE_FUNCTION void walk_from(const Work& work) const {
    constexpr int left = Physics::moment_count - First;
    constexpr int count = left < moments_per_walk ? left : moments_per_walk;
    work.for_each(window_words, [&](int word) { work.window[word] = 0; });
    work.for_each(cells, [&](int cell) { sum_list<First, count>(work, cell); });
    empty_window<First, count>(work);
    if constexpr (count < left) walk_from<First + count>(work);
  }

  template <int First, int Count>
  KOKKOS_FORCEINLINE_FUNCTION void sum_list(const Work& work, int cell) const {
    if (work.heads[cell] == Work::end_of_list) return;
    const int own_i = cell % tile_width;
    const int own_j = cell / tile_width;
    constexpr int per_cell = Count * Sink::words;
    constexpr int sum_count = (order + 1) * (order + 1) * per_cell;
    Kokkos::Array<Word, sum_count> sums{};
    Doubles<Count> factors;
    for (int m = 0; m < Count; ++m) factors[m] = binned.sink.factor(First + m);
    Spreader<Sink, order, double, Word, Count> spreader(factors);
    for (int slot = work.heads[cell]; slot != Work::end_of_list; slot = work.links[slot]) {
      const auto source = work.load(slot, First == 0);
      Doubles<Count> moments;
      for (int m = 0; m < Count; ++m) moments[m] = source.moments[First + m];
      spreader.template add<order + 1>(
          moments, shape_weights<order>(source.position[0], work.corner[0] + own_i),
          shape_weights<order>(source.position[1], work.corner[1] + own_j), sums.data());
    }
    HALOBENCH_UNROLL
    for (int n = 0; n < sum_count; ++n) {
      const int place = n / per_cell;
      scratch_atomic_add(&work.at(n % per_cell / Count, n % Count, own_i + place % (order + 1),
                                  own_j + place / (order + 1)),
                         sums[n]);
    }
    for (int m = 0; Sink::is_scaled && m < Count; ++m) {
      binned.sources.tally.note_magnitude(First + m, spreader.largest()[m]);
    }
  }

  template <int First, int Count>
  KOKKOS_FORCEINLINE_FUNCTION void empty_window(const Work& work) const {
    const Locator& locator = binned.sources.locator;
    work.for_each(reached_cells, [&](int cell) {
      const int i = cell % reached_width - Sink::margin;
      const int j = cell / reached_width - Sink::margin;
      const int stored_i = locator.first_cell(work.corner[0], order) + i;
      const int stored_j = locator.first_cell(work.corner[1], order) + j;
      if (stored_i >= locator.stored[0] || stored_j >= locator.stored[1]) return;
      binned.sink.template add<SharedWith::all, First, Count>(
          stored_i + stored_j * locator.stored[0],
          [&](int word, int m, int di, int dj) { return work.at(word, m, i + di, j + dj); });
    });
  }
};

}  // namespace halobench::detail
