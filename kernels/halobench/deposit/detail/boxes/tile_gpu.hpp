#pragma once

#include <algorithm>
#include <cstdint>

#include "halobench/deposit/detail/boxes/job.hpp"
#include "halobench/deposit/detail/boxes/window.hpp"
#include "halobench/deposit/detail/task_gpu.hpp"

namespace halobench::detail {

/// A GPU team sums one task of a box, one component at a time, with a list for each lowest point of
/// a stencil. With `IsPublished` it keeps no lists: a thread adds each term of a particle to the
/// window atomically, as WarpX's shared-memory deposit does.
template <class BoxJob, bool IsPublished>
struct BoxTeam {
  using Job = BoxJob;
  using Physics = typename Job::Physics;
  using Sink = typename Job::Sink;
  using Word = typename Sink::Word;
  using Factors = typename Job::Factors;
  using Window = BoxWindow<Physics, 3, 3, 2>;

  static constexpr int length = Factors::length;
  static constexpr int width = Factors::width;
  /// More would not fit a thread's registers: other threads take the other planes.
  static constexpr int planes_per_walk = length * width * width * Sink::words <= 36 ? width : 1;
  static constexpr int walks = width / planes_per_walk;
  /// No stencil starts in the last `length - 1` points of an axis.
  KOKKOS_FORCEINLINE_FUNCTION static constexpr int starts(int axis) {
    return Window::extent(axis) - (length - 1);
  }
  static constexpr int lists = IsPublished ? 0 : starts(0) * starts(1) * starts(2);

  /// Its scratch memory then stays within 32 KiB, which every back end has.
  static TileShape shape(const DepositTuning& /*tuning*/) { return {{3, 3, 2}, 64, 2048}; }

  /// Tiles repay their windows only where they are well filled. For doubles on an H100, 8 particles
  /// a cell are far from that.
  static std::int64_t few(const BoxTiling& tiling, const DepositTuning& tuning) {
    if (IsPublished || tuning.max_atomic_particles == 0) return 0;
    const std::int64_t most =
        Sink::is_scaled ? tiling.cells * 8 / length / length / length : tiling.cells * 64;
    return std::max<std::int64_t>(tuning.max_atomic_particles, most);
  }

  static void sum_few(const ExecutionSpace& space, const Binned<Job>& all) {
    Kokkos::parallel_for("halobench::deposit::tiles::few", Range(space, 0, all.sources.size()),
                         EachParticle<Job, SharedWith::all>{all});
  }

  static void launch(const ExecutionSpace& space, int tasks, const Binned<Job>& binned) {
    const std::size_t bytes = sizeof(Word) * Sink::words * Window::volume +
                              GpuTask<Job>::scratch_bytes(binned.tiling.shape, lists);
    launch_teams<Kokkos::LaunchBounds<256, 1>>("halobench::deposit::tiles::sum", space, tasks, 256,
                                               bytes, BoxTeam{binned});
  }

  Binned<Job> binned;

  struct Work : GpuTask<Job> {
    Word* words;
    Window window;
    int box;

    KOKKOS_FORCEINLINE_FUNCTION void add(int word, int offset, Word more) const {
      if (more != 0) scratch_atomic_add(&words[word * Window::volume + offset], more);
    }
  };

  KOKKOS_FUNCTION void operator()(const Team& team) const {
    Word* const words = scratch_array<Word>(team, Sink::words * Window::volume);
    const GpuTask<Job> task(team, binned, lists);
    const BoxTiling::Tile tile = binned.tiling.tile_at(task.task.tile);
    const Work work{task, words, Window(tile), tile.box};
    for (int c = 0; c < Physics::components; ++c) {
      work.for_each(Sink::words * Window::volume, [&](int at) { words[at] = 0; });
      if constexpr (IsPublished) {
        work.for_each_slot([&](int slot) { add_term_by_term(work, c, slot); });
      } else {
        work.link(lists, [&](int slot) { return list_of(work, c, slot); });
        work.for_each(lists * walks,
                      [&](int at) { sum_list(work, c, at / walks, at % walks * planes_per_walk); });
      }
      empty_window(work, c);
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION void add_term_by_term(const Work& work, int c, int slot) const {
    const Factors factors = binned.sources.physics.factors(work.load(slot, c == 0), c);
    const int lowest = work.window.offset_of(c, factors.first);
    factors.for_each_term([&](int i, int j, int k, double term) {
      work.add(0, lowest + i + j * Window::stride(c, 1) + k * Window::stride(c, 2), term);
    });
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int list_of(const Work& work, int c, int slot) const {
    const Factors factors = binned.sources.physics.factors(work.load(slot, c == 0), c);
    int list = 0;
    HALOBENCH_UNROLL
    for (int steps = 2; steps >= 0; --steps) {
      const int axis = turned(c, steps);
      list = list * starts(axis) + factors.first[steps] - pick(work.window.lo, axis);
    }
    return list;
  }

  KOKKOS_FORCEINLINE_FUNCTION void sum_list(const Work& work, int c, int list,
                                            int first_plane) const {
    if (work.heads[list] == Work::end_of_list) return;
    constexpr int terms = length * width * planes_per_walk;
    Kokkos::Array<Kokkos::Array<Word, Sink::words>, terms> sums{};
    double largest = 0;
    int lowest = 0;
    for (int slot = work.heads[list]; slot != Work::end_of_list; slot = work.links[slot]) {
      const Factors factors = binned.scaled_factors(work.load(slot, false), c, largest);
      lowest = work.window.offset_of(c, factors.first);
      HALOBENCH_UNROLL
      for (int n = 0; n < terms; ++n) {
        const double across = factors.across(n / length % width, first_plane + n / length / width);
        const auto more = Sink::template to_words<Word>(factors.along[n % length] * across);
        for (int word = 0; word < Sink::words; ++word) sums[n][word] += more[word];
      }
    }
    HALOBENCH_UNROLL
    for (int n = 0; n < terms; ++n) {
      const int offset = lowest + n % length + n / length % width * Window::stride(c, 1) +
                         (first_plane + n / length / width) * Window::stride(c, 2);
      for (int word = 0; word < Sink::words; ++word) work.add(word, offset, sums[n][word]);
    }
    if (Sink::is_scaled) binned.sources.tally.note_magnitude(c, largest);
  }

  /// Only points that the box stores can have gained anything.
  KOKKOS_FORCEINLINE_FUNCTION void empty_window(const Work& work, int c) const {
    const StoredBox box = binned.sink.stored(work.box, c);
    work.for_each(Window::volume, [&](int point) {
      const int i = work.window.lo[0] + point % Window::extent(0);
      const int j = work.window.lo[1] + point / Window::extent(0) % Window::extent(1);
      const int k = work.window.lo[2] + point / Window::extent(0) / Window::extent(1);
      Kokkos::Array<Word, Sink::words> more;
      bool has_gained = false;
      for (int word = 0; word < Sink::words; ++word) {
        more[word] = work.words[word * Window::volume + work.window.offset_of(c, i, j, k)];
        has_gained = has_gained || more[word] != 0;
      }
      if (has_gained) binned.sink.template add<SharedWith::all>(c, box.at(i, j, k), more);
    });
  }
};

}  // namespace halobench::detail
