#pragma once

#include <algorithm>
#include <array>
#include <bit>

#include "halobench/deposit/detail/slice/lone_cpu.hpp"
#include "halobench/deposit/detail/slice/window_cpu.hpp"
#include "halobench/deposit/detail/task_cpu.hpp"

namespace halobench::detail {

/// A CPU thread's sums of one tile of a slice. The weights run as vectors over a chunk of
/// particles, and the adds as vectors over one particle's moments.
template <class SliceJob>
class SliceTileSums {
  using Sink = typename SliceJob::Sink;
  static constexpr int order = SliceJob::order;
  using Cell = PackedCell<Sink, order, SliceJob::moment_count>;
  using Adder = typename Cell::Adder;

  static constexpr int shift_x = cpu_tuning::slice_tile_width_shift;
  static constexpr int shift_y = std::max(
      static_cast<int>(std::bit_width(cpu_tuning::slice_tile_bytes / Cell::bytes >> shift_x)) - 1,
      0);
  using Window = CpuWindow<Sink, order, Cell, 1 << shift_x, 1 << shift_y>;

 public:
  using Job = SliceJob;
  static constexpr Kokkos::Array<int, 3> shift{shift_x, shift_y, 0};
  static constexpr int least_particles =
      Window::area / (Sink::is_scaled ? cpu_tuning::slice_exact_cells_per_lone_particle
                                      : cpu_tuning::slice_cells_per_lone_particle);

  /// Up to a chunk of particles.
  struct alignas(64) Batch {
    std::array<Lanes<double>, 2> positions;
    Lanes<typename Cell::Padded> moments;

    KOKKOS_FORCEINLINE_FUNCTION void set(int lane, const typename Job::Source& source) {
      for (int axis = 0; axis < 2; ++axis) positions[axis][lane] = source.position[axis];
      Cell::pad(source.moments, moments[lane]);
    }
    [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION typename Job::Source get(int lane) const {
      typename Job::Source source{{positions[0][lane], positions[1][lane]}, {}};
      HALOBENCH_UNROLL
      for (int m = 0; m < Job::moment_count; ++m) source.moments[m] = moments[lane][m];
      return source;
    }
  };

  SliceTileSums(const Binned<Job>& binned, const Task& task)
      : adder_(Cell::adder_for(binned.sink)), binned_(binned), tile_(task.tile) {}

  template <class Wanted>
  [[gnu::noinline]] void add(const Batch& batch, int lanes, Piece piece, const Wanted& wanted) {
    const Locator& locator = binned_.sources.locator;
    alignas(64) std::array<Lanes<double>, order + 1> weights_x;
    alignas(64) std::array<Lanes<double>, order + 1> weights_y;
    alignas(64) Lanes<int> offsets;
    for (int lane = 0; lane < lanes; ++lane) {
      const int i = locator.anchor(0, batch.positions[0][lane], order);
      const int j = locator.anchor(1, batch.positions[1][lane], order);
      const auto x = shape_weights<order>(batch.positions[0][lane], i);
      const auto y = shape_weights<order>(batch.positions[1][lane], j);
      for (int k = 0; k <= order; ++k) {
        weights_x[k][lane] = x[k];
        weights_y[k][lane] = y[k];
      }
      offsets[lane] = Window::offset_of(i & ((1 << shift_x) - 1), j & ((1 << shift_y) - 1));
    }

    Adder adder = adder_;  // in registers
    wanted.fetch_during(piece, [&](int lane) {
      Doubles<order + 1> x;
      Doubles<order + 1> y;
      for (int k = 0; k <= order; ++k) {
        x[k] = weights_x[k][lane];
        y[k] = weights_y[k][lane];
      }
      adder.template add<Window::pitch>(Cell::to_packs(batch.moments[lane]), x, y,
                                        window_.at(offsets[lane]));
    });
    adder_ = adder;
  }

  void empty(LayerLocks& locks) const {
    window_.empty_into(binned_.sink, {binned_.sources.locator, binned_.tiling.first_anchor(tile_)},
                       &locks);
    Cell::note_magnitudes(adder_, binned_.sources.tally);
  }

 private:
  Window window_;
  Adder adder_;
  const Binned<Job>& binned_;
  int tile_;
};

}  // namespace halobench::detail
