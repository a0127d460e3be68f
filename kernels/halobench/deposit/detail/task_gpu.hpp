#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>

#include "halobench/deposit/detail/scatter_to_tiles.hpp"
#include "halobench/deposit/detail/sinks.hpp"

namespace halobench::detail {

/// A team sums one task. It links the particles into a list for each cell. A thread then sums one
/// list in registers, so that atomic adds are paid for each cell and not for each particle.
template <class Physics, int Order, class Sink>
struct GpuTask {
  using Word = typename Sink::Word;
  using Slot = std::uint16_t;

  static constexpr int width_shift = 5;
  static constexpr int tile_width = 1 << width_shift;
  static constexpr int end_of_list = 256 * chunk_size;  // past the most slots that a task can have
  static_assert(end_of_list <= max_terms_per_word);

  /// More moments would not fit a thread's registers: they take further walks of the lists.
  static constexpr int moments_per_walk =
      std::min(Physics::moment_count, (Order < 3 ? 4 : 2) / Sink::words);
  static constexpr int border = 2 * Sink::margin;
  static constexpr int reached_width = tile_width + Order + border;
  static constexpr int pitch = tile_width + Order + 2 * border;
  /// The window holds one row of every plane before the next, so that no index depends on the
  /// tile's height.
  static constexpr int row_words = pitch * Sink::words * moments_per_walk;

  static TileShape shape(const DepositTuning& tuning) {
    return {{width_shift, std::countr_zero(static_cast<unsigned>(tuning.tile_height))},
            tuning.chunks_per_task,
            tuning.copies_per_task};
  }

  static void launch(const ExecutionSpace& space, int tasks, const Binned<Physics>& binned,
                     const Sink& sink) {
    const TileShape& shape = binned.tiling.shape;
    const int height = 1 << shape.shift[1];
    const GpuTask kernel{binned,
                         sink,
                         tile_width * height,
                         row_words * (height + Order + 2 * border),
                         reached_width * (height + Order + border),
                         std::max(shape.pieces_per_task * chunk_size, shape.copies_per_task)};
    const std::size_t bytes = kernel.window_words * sizeof(Word) + kernel.cells * sizeof(int) +
                              kernel.max_slots * sizeof(Slot) + scratch_slack;
    // Two teams on a multiprocessor, so that one works while the other waits at a barrier.
    launch_teams<Kokkos::LaunchBounds<256, 2>>("halobench::deposit::tiles::sum", space, tasks,
                                               kernel.cells, bytes, kernel);
  }

  Binned<Physics> binned;
  Sink sink;
  int cells;
  int window_words;
  int reached_cells;  ///< of the window: those that gain something
  int max_slots;

  /// One task, and its team's scratch memory.
  struct Work {
    const Team& team;
    Task task;
    Kokkos::Array<int, 2> corner;
    Word* window;
    int* heads;
    Slot* links;

    [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Word& at(int word, int m, int i, int j) const {
      return window[(j + border) * row_words + (m * Sink::words + word) * pitch + i + border];
    }
    template <class Visit>
    KOKKOS_FORCEINLINE_FUNCTION void for_each(int count, Visit visit) const {
      Kokkos::parallel_for(Kokkos::TeamThreadRange(team, count), visit);
      team.team_barrier();
    }
  };

  KOKKOS_FUNCTION void operator()(const Team& team) const {
    const Task task = binned.tasks[team.league_rank()];
    const Work work{team,
                    task,
                    binned.tiling.first_anchor(task.tile),
                    scratch_array<Word>(team, window_words),
                    scratch_array<int>(team, cells),
                    scratch_array<Slot>(team, max_slots)};
    work.for_each(cells, [&](int cell) { work.heads[cell] = end_of_list; });
    work.for_each((task.end - task.begin) * (task.is_copies ? 1 : chunk_size),
                  [&](int slot) { link(work, slot); });
    walk_from<0>(work);
  }

  KOKKOS_FORCEINLINE_FUNCTION void link(const Work& work, int slot) const {
    const Locator& locator = binned.sources.locator;
    Doubles<2> position;
    if (work.task.is_copies) {
      position = binned.copies[work.task.begin + slot].position;
    } else {
      const Piece piece = binned.pieces[work.task.begin + slot / chunk_size];
      if ((piece.members >> slot % chunk_size & 1) == 0) return;
      const int particle = piece.owner * chunk_size + slot % chunk_size;
      const auto& particles = binned.sources.particles;
      position = locator.in_cells(particles.x[particle], particles.y[particle]);
    }
    const int cell = locator.anchor(0, position[0], Order) - work.corner[0] +
                     (locator.anchor(1, position[1], Order) - work.corner[1]) * tile_width;
    work.links[slot] = static_cast<Slot>(scratch_atomic_exchange(&work.heads[cell], slot));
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

  KOKKOS_FORCEINLINE_FUNCTION Source<Physics::moment_count> load(const Task& task, int slot,
                                                                 bool counts_refusals) const {
    if (task.is_copies) return binned.copies[task.begin + slot];
    const int particle =
        binned.pieces[task.begin + slot / chunk_size].owner * chunk_size + slot % chunk_size;
    Source<Physics::moment_count> source;
    if (!binned.sources.load(particle, source) && counts_refusals) {
      binned.sources.count_refusal(particle);
    }
    return source;
  }

  template <int First, int Count>
  KOKKOS_FORCEINLINE_FUNCTION void sum_list(const Work& work, int cell) const {
    if (work.heads[cell] == end_of_list) return;
    const int own_i = cell % tile_width;
    const int own_j = cell / tile_width;
    constexpr int per_cell = Count * Sink::words;
    constexpr int sum_count = (Order + 1) * (Order + 1) * per_cell;
    Kokkos::Array<Word, sum_count> sums{};
    Doubles<Count> factors;
    for (int m = 0; m < Count; ++m) factors[m] = sink.factor(First + m);
    Spreader<Sink, Order, double, Word, Count> spreader(factors);
    for (int slot = work.heads[cell]; slot != end_of_list; slot = work.links[slot]) {
      const auto source = load(work.task, slot, First == 0);
      Doubles<Count> moments;
      for (int m = 0; m < Count; ++m) moments[m] = source.moments[First + m];
      spreader.template add<Order + 1>(
          moments, shape_weights<Order>(source.position[0], work.corner[0] + own_i),
          shape_weights<Order>(source.position[1], work.corner[1] + own_j), sums.data());
    }
    HALOBENCH_UNROLL
    for (int n = 0; n < sum_count; ++n) {
      const int place = n / per_cell;
      scratch_atomic_add(&work.at(n % per_cell / Count, n % Count, own_i + place % (Order + 1),
                                  own_j + place / (Order + 1)),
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
      const int stored_i = locator.first_cell(work.corner[0], Order) + i;
      const int stored_j = locator.first_cell(work.corner[1], Order) + j;
      if (stored_i >= locator.stored[0] || stored_j >= locator.stored[1]) return;
      sink.template add<SharedWith::all, First, Count>(
          stored_i + stored_j * locator.stored[0],
          [&](int word, int m, int di, int dj) { return work.at(word, m, i + di, j + dj); });
    });
  }
};

}  // namespace halobench::detail
