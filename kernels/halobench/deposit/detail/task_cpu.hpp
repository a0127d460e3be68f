#pragma once

#include <algorithm>
#include <array>
#include <bit>

#include "halobench/deposit/detail/lone_cpu.hpp"
#include "halobench/deposit/detail/scatter_to_tiles.hpp"
#include "halobench/deposit/detail/sinks.hpp"
#include "halobench/deposit/detail/window_cpu.hpp"

namespace halobench::detail {

/// A thread sums one task in a window on its stack. The physics and the weights run as vectors
/// over a chunk of particles, and the adds as vectors over one particle's moments.
template <class Physics, int Order, class Sink>
class CpuTask {
  static constexpr int moment_count = Physics::moment_count;
  using Cell = PackedCell<Sink, Order, moment_count>;
  using Adder = typename Cell::Adder;

  static constexpr int shift_x = cpu_tuning::slice_tile_width_shift;
  static constexpr int shift_y = std::max(
      static_cast<int>(std::bit_width(cpu_tuning::slice_tile_bytes / Cell::bytes >> shift_x)) - 1,
      0);
  using TileWindow = CpuWindow<Sink, Order, Cell, 1 << shift_x, 1 << shift_y>;

 public:
  static TileShape shape(const DepositTuning& /*tuning*/) {
    constexpr int particles = Sink::is_scaled ? max_terms_per_word : 1 << 16;
    return {{shift_x, shift_y}, particles / chunk_size, particles};
  }

  static void launch(const ExecutionSpace& space, int tasks, const Binned<Physics>& binned,
                     const Sink& sink) {
    RowLocks locks(binned.sources.locator.stored[1]);
    Kokkos::parallel_for("halobench::deposit::tiles::sum",
                         BalancedRange(space, 0, tasks, Kokkos::ChunkSize(1)),
                         [&](int task) { CpuTask(binned, sink, locks).run(binned.tasks[task]); });
  }

 private:
  static constexpr int line = particles_per_line;
  template <class T>
  using Lanes = std::array<T, chunk_size>;

  /// Up to a chunk of particles.
  struct alignas(64) Batch {
    std::array<Lanes<double>, 2> positions;
    Lanes<typename Cell::Padded> moments;
  };

  /// Cache lines of a later piece. One is prefetched for each particle added, as all at once would
  /// stall the thread.
  struct Wanted {
    std::array<const void*, (3 + Physics::attribute_count) * chunk_size / line> lines;
    int count = 0;
  };

  CpuTask(const Binned<Physics>& binned, const Sink& sink, RowLocks& locks)
      : adder_(Cell::adder_for(sink)), binned_(binned), sink_(sink), locks_(locks) {}

  KOKKOS_FORCEINLINE_FUNCTION static void stage(const Source<moment_count>& source, int lane,
                                                Batch& batch) {
    for (int axis = 0; axis < 2; ++axis) batch.positions[axis][lane] = source.position[axis];
    Cell::pad(source.moments, batch.moments[lane]);
  }

  [[nodiscard]] const Locator& locator() const { return binned_.sources.locator; }

  void run(const Task& task) {
    if (is_sparse(task)) {
      sum_one_by_one(task);
    } else {
      sum_together(task);
    }
  }

  [[nodiscard]] bool is_sparse(const Task& task) const {
    constexpr int cells_per_lone_particle = Sink::is_scaled
                                                ? cpu_tuning::slice_exact_cells_per_lone_particle
                                                : cpu_tuning::slice_cells_per_lone_particle;
    constexpr int most = TileWindow::area / cells_per_lone_particle;
    int particles = task.is_copies ? task.end - task.begin : 0;
    for (int at = task.begin; !task.is_copies && at < task.end && particles < most; ++at) {
      particles += std::popcount(binned_.pieces[at].members);
    }
    return particles < most;
  }

  /// The anchors whose stencils meet no other task's.
  [[nodiscard]] AnchorRange own_anchors(const Task& task) const {
    if (!task.is_alone) return {};
    constexpr int overlap = Order + 2 * Sink::margin;
    const auto corner = binned_.tiling.first_anchor(task.tile);
    return {{corner[0] + overlap, corner[1] + overlap},
            {corner[0] + (1 << shift_x) - overlap, corner[1] + (1 << shift_y) - overlap}};
  }

  void sum_one_by_one(const Task& task) const {
    LoneParticles<Physics, Order, Sink> lone(binned_.sources, sink_, &locks_, own_anchors(task));
    if (task.is_copies) {
      lone.add_copies({binned_.copies + task.begin, binned_.copies + task.end});
    } else {
      for (int at = task.begin; at < task.end; ++at) lone.add_piece(binned_.pieces[at]);
    }
    lone.finish();
  }

  [[gnu::noinline]] void sum_together(const Task& task) {
    TileWindow window;
    if (task.is_copies) {
      for (int at = task.begin; at < task.end; at += chunk_size) {
        add_copies(at, std::min(task.end - at, chunk_size), window);
      }
    } else {
      constexpr int pieces_ahead = 3;
      for (int at = task.begin; at < task.end; ++at) {
        add_piece(binned_.pieces[at], binned_.pieces[std::min(at + pieces_ahead, task.end - 1)],
                  window);
      }
    }
    window.empty_into(sink_, {locator(), binned_.tiling.first_anchor(task.tile)}, &locks_);
    Cell::note_magnitudes(adder_, binned_.sources.tally);
  }

  /// A piece is read in whole cache lines.
  static int first_lane(const Piece& piece) { return piece.lowest() / line * line; }

  void want(const Piece& piece, Wanted& wanted) const {
    const auto& particles = binned_.sources.particles;
    const int first = piece.owner * chunk_size;
    int count = 0;
    for (int at = first + first_lane(piece); at < first + piece.end(); at += line) {
      particles.for_each_array([&](const double* array) { wanted.lines[count++] = &array[at]; });
    }
    wanted.count = count;
  }

  [[gnu::noinline]] void add_piece(Piece piece, const Piece& later, TileWindow& window) {
    const int first = piece.owner * chunk_size + first_lane(piece);
    piece.members >>= first_lane(piece);
    const int lanes = (piece.end() + line - 1) / line * line;
    if (lanes <= 0) return;
    const Sources<Physics> sources = binned_.sources;  // a local copy, which no store can alias
    Batch batch;
    int depositing = 0;
    for (int lane = 0; lane < lanes; ++lane) {
      Source<moment_count> source;
      depositing += sources.load(first + lane, source) ? 1 : 0;
      stage(source, lane, batch);
    }
    Wanted wanted;
    want(later, wanted);
    add_batch(batch, lanes, piece, wanted, window);
    for (; depositing < lanes && piece.members != 0; piece.members &= piece.members - 1) {
      binned_.sources.count(first + piece.lowest());
    }
  }

  [[gnu::noinline]] void add_copies(int first, int lanes, TileWindow& window) {
    constexpr int bytes_ahead = 2048;
    if (lanes <= 0) return;
    const Source<moment_count>* const copies = &binned_.copies[first];
    Batch batch;
    for (int lane = 0; lane < lanes; ++lane) {
      stage(copies[lane], lane, batch);
      prefetch(&copies[lane], bytes_ahead);
    }
    static constexpr Wanted nothing{};
    add_batch(batch, lanes, {0, ~0U >> (chunk_size - lanes)}, nothing, window);
  }

  [[gnu::noinline]] void add_batch(const Batch& batch, int lanes, Piece piece, const Wanted& wanted,
                                   TileWindow& window) {
    alignas(64) std::array<Lanes<double>, Order + 1> weights_x;
    alignas(64) std::array<Lanes<double>, Order + 1> weights_y;
    alignas(64) Lanes<int> offsets;
    for (int lane = 0; lane < lanes; ++lane) {
      const int i = locator().anchor(0, batch.positions[0][lane], Order);
      const int j = locator().anchor(1, batch.positions[1][lane], Order);
      const auto x = shape_weights<Order>(batch.positions[0][lane], i);
      const auto y = shape_weights<Order>(batch.positions[1][lane], j);
      for (int k = 0; k <= Order; ++k) {
        weights_x[k][lane] = x[k];
        weights_y[k][lane] = y[k];
      }
      offsets[lane] = TileWindow::offset_of(i & ((1 << shift_x) - 1), j & ((1 << shift_y) - 1));
    }

    Adder adder = adder_;  // in registers
    const int to_fetch = wanted.count;
    int fetched = 0;
    for (; piece.members != 0; piece.members &= piece.members - 1) {
      if (fetched < to_fetch) prefetch(wanted.lines[fetched++]);
      const int lane = piece.lowest();
      Doubles<Order + 1> x;
      Doubles<Order + 1> y;
      for (int k = 0; k <= Order; ++k) {
        x[k] = weights_x[k][lane];
        y[k] = weights_y[k][lane];
      }
      adder.template add<TileWindow::pitch>(Cell::to_packs(batch.moments[lane]), x, y,
                                            window.at(offsets[lane]));
    }
    while (fetched < to_fetch) prefetch(wanted.lines[fetched++]);
    adder_ = adder;
  }

  Adder adder_;
  const Binned<Physics>& binned_;
  const Sink& sink_;
  RowLocks& locks_;
};

}  // namespace halobench::detail
