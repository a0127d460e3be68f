#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <span>

#include "halobench/deposit/detail/binned.hpp"
#include "halobench/deposit/detail/layer_locks.hpp"
#include "halobench/deposit/detail/scale.hpp"

namespace halobench::detail {

/// A value for each particle of a chunk.
template <class T>
using Lanes = std::array<T, chunk_size>;

/// Cache lines of a later piece. They are prefetched a few at a time, as all at once would stall
/// the thread.
template <int Arrays>
struct WantedLines {
  std::array<const void*, Arrays * chunk_size / particles_per_line> lines;
  int count = 0;

  /// Prefetches the lines' share for the lanes from `first` to below `end`.
  KOKKOS_FORCEINLINE_FUNCTION void fetch(int first, int end) const {
    const int last = std::min(end / particles_per_line * Arrays, count);
    for (int at = first / particles_per_line * Arrays; at < last; ++at) prefetch(lines[at]);
  }

  /// Calls `visit(lane)` for each member of `piece`, and prefetches all the lines on the way.
  template <class Visit>
  KOKKOS_FORCEINLINE_FUNCTION void fetch_during(Piece piece, Visit visit) const {
    const int to_fetch = count;
    int fetched = 0;
    for (; piece.members != 0; piece.members &= piece.members - 1) {
      if (fetched < to_fetch) prefetch(lines[fetched++]);
      visit(piece.lowest());
    }
    while (fetched < to_fetch) prefetch(lines[fetched++]);
  }
};

/// Gives `lone` those particles of a piece that deposit.
template <class Lone, class Job>
[[gnu::noinline]] void add_piece_to(Lone& lone, const Binned<Job>& binned, Piece piece) {
  Lanes<typename Job::Source> sources;
  std::size_t count = 0;
  for (; piece.members != 0; piece.members &= piece.members - 1) {
    if (binned.take(piece.owner * chunk_size + piece.lowest(), sources[count])) ++count;
  }
  lone.add({sources.data(), count});
}

/// A CPU thread sums one task, in one of two ways.
/// - A `Window` over the tile lies on the thread's stack. It takes the particles in batches, which
///   are loaded as vectors and in whole cache lines, and is then emptied into the sink.
/// - `Lone` adds them straight to the sink, where they are too few to repay a window.
template <class Window, class Lone>
class CpuTask {
 public:
  using Job = typename Window::Job;

  static TileShape shape(const DepositTuning& /*tuning*/) {
    constexpr int particles = Job::Sink::is_scaled ? max_terms_per_word : 1 << 16;
    return {Window::shift, particles / chunk_size, particles};
  }

  static std::int64_t few(const typename Job::Tiling& /*tiling*/, const DepositTuning& /*tuning*/) {
    return cpu_tuning::deposit_serial_particles;
  }

  static void sum_few(const ExecutionSpace& space, const Binned<Job>& all) {
    space.fence("halobench::deposit::tiles::few");
    Lone::sum_all(all);
  }

  static void launch(const ExecutionSpace& space, int tasks, const Binned<Job>& binned) {
    LayerLocks locks(binned.tiling.layers());
    Kokkos::parallel_for("halobench::deposit::tiles::sum",
                         BalancedRange(space, 0, tasks, Kokkos::ChunkSize(1)), [&](int number) {
                           const Task& task = binned.tasks[number];
                           if (is_sparse(binned, task)) {
                             sum_one_by_one(binned, task, locks);
                           } else {
                             sum_together(binned, task, locks);
                           }
                         });
  }

 private:
  static constexpr int line = particles_per_line;
  using Source = typename Job::Source;
  using Wanted = WantedLines<Job::Sources::array_count>;

  static bool is_sparse(const Binned<Job>& binned, const Task& task) {
    constexpr int most = Window::least_particles;
    int particles = task.is_copies ? task.end - task.begin : 0;
    for (int at = task.begin; !task.is_copies && at < task.end && particles < most; ++at) {
      particles += std::popcount(binned.pieces[at].members);
    }
    return particles < most;
  }

  [[gnu::noinline]] static void sum_one_by_one(const Binned<Job>& binned, const Task& task,
                                               LayerLocks& locks) {
    Lone lone(binned, task, locks);
    if (task.is_copies) {
      lone.add({binned.copies + task.begin, binned.copies + task.end});
    } else {
      for (int at = task.begin; at < task.end; ++at) add_piece_to(lone, binned, binned.pieces[at]);
    }
    lone.finish();
  }

  [[gnu::noinline]] static void sum_together(const Binned<Job>& binned, const Task& task,
                                             LayerLocks& locks) {
    Window window(binned, task);
    if (task.is_copies) {
      for (int at = task.begin; at < task.end; at += chunk_size) {
        add_copies(&binned.copies[at], std::min(task.end - at, chunk_size), window);
      }
    } else {
      constexpr int pieces_ahead = 3;
      for (int at = task.begin; at < task.end; ++at) {
        add_piece(binned, binned.pieces[at],
                  binned.pieces[std::min(at + pieces_ahead, task.end - 1)], window);
      }
    }
    window.empty(locks);
  }

  /// A piece is read in whole cache lines.
  static int first_lane(const Piece& piece) { return piece.lowest() / line * line; }

  static void want(const Binned<Job>& binned, const Piece& piece, Wanted& wanted) {
    const int first = piece.owner * chunk_size;
    int count = 0;
    for (int at = first + first_lane(piece); at < first + piece.end(); at += line) {
      binned.sources.for_each_array(
          [&](const double* array) { wanted.lines[count++] = &array[at]; });
    }
    wanted.count = count;
  }

  [[gnu::noinline]] static void add_piece(const Binned<Job>& binned, Piece piece,
                                          const Piece& later, Window& window) {
    const int first = piece.owner * chunk_size + first_lane(piece);
    piece.members >>= first_lane(piece);
    const int lanes = (piece.end() + line - 1) / line * line;
    if (lanes <= 0) return;
    typename Window::Batch batch;
    int depositing = 0;
    const auto sources = binned.sources;  // a local copy, which no store can alias
    for (int lane = 0; lane < lanes; ++lane) {
      Source source;
      depositing += sources.load(first + lane, source) ? 1 : 0;
      batch.set(lane, source);
    }
    binned.note_faint(first, lanes, [&](int lane) { return batch.get(lane); });
    Wanted wanted;
    want(binned, later, wanted);
    window.add(batch, lanes, piece, wanted);
    for (; depositing < lanes && piece.members != 0; piece.members &= piece.members - 1) {
      binned.count(first + piece.lowest());
    }
  }

  [[gnu::noinline]] static void add_copies(const Source* copies, int lanes, Window& window) {
    constexpr int bytes_ahead = 2048;
    if (lanes <= 0) return;
    typename Window::Batch batch;
    for (int lane = 0; lane < lanes; ++lane) {
      batch.set(lane, copies[lane]);
      prefetch(&copies[lane], bytes_ahead);
    }
    for (int lane = lanes; lane % line != 0; ++lane) batch.set(lane, copies[0]);
    static constexpr Wanted nothing{};
    window.add(batch, lanes, {0, ~0U >> (chunk_size - lanes)}, nothing);
  }
};

}  // namespace halobench::detail
