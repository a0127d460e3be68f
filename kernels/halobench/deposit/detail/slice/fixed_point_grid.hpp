#pragma once

#include <algorithm>
#include <array>

#include "halobench/deposit/detail/slice/locator.hpp"
#include "halobench/deposit/detail/slice/sinks.hpp"
#include "halobench/platform/runner.hpp"

namespace halobench::detail {

/// The exact sums of every stored cell. They are zero between calls.
template <class Physics, Schedule How>
class FixedPointGrid {
 public:
  using Sink = FixedPointSink<Physics, How>;

  FixedPointGrid(const ExecutionSpace& space, const Locator& locator)
      : row_stride_(locator.stored[0]),
        cells_(locator.stored[0] * locator.stored[1]),
        exact_sums_(allocate<FixedPoint>(space, "halobench::deposit::reproducible::exact_sums",
                                         std::size_t{Physics::moment_count} * cells_)),
        dirty_cells_(
            DirtyFlags::allocate(space, "halobench::deposit::reproducible::dirty_cells", cells_)),
        dirty_runs_(DirtyFlags::allocate(space, "halobench::deposit::reproducible::dirty_runs",
                                         cells_ / DirtyFlags::max_run + 1)) {
    Kokkos::deep_copy(space, exact_sums_, FixedPoint{});
  }

  /// Returns a sink whose sums are zero. If the last one was never rounded, it is cleared first.
  Sink open(const Step& step, const Kokkos::Array<Scale, Physics::moment_count>& scales) {
    const Sink sink{
        {scales}, exact_sums_.data(), row_stride_, {dirty_cells_.data()}, {dirty_runs_.data()}};
    if (is_open_) clear(step, sink);
    is_open_ = true;
    return sink;
  }

  /// Rounds the sums, and adds what they make to the outputs.
  void add_to_outputs(const Step& step, const Sink& sink, const Physics& physics,
                      const Locator& locator, const Planes<Physics>& planes) {
    // Without derivatives no other cell reads a cell's sums, so they are cleared at once, while
    // they are in cache.
    visit_dirty<!Physics::has_derivatives>(
        step, "halobench::deposit::reproducible::round", sink,
        Round{physics, locator.inverse_cell_size, planes, cells_});
    if (Physics::has_derivatives) clear(step, sink);
    is_open_ = false;
  }

  /// For a sink that nothing was added to.
  void close_unused() { is_open_ = false; }

  [[nodiscard]] std::int64_t bytes() const {
    return bytes_of(exact_sums_) + bytes_of(dirty_cells_) + bytes_of(dirty_runs_);
  }

  static constexpr int run = DirtyFlags::max_run;
  static constexpr int cells_per_thread = How == Schedule::gpu ? 1 : run * run;

  /// Calls `visit(sink, cell)` for each dirty cell; then, if it `Clears`, zeroes sums and flags.
  template <bool Clears, class Visit>
  struct EachDirty {
    Sink sink;
    Visit visit;

    KOKKOS_FUNCTION void operator()(int thread) const {
      const EachDirty own = *this;  // a local copy, which no store can alias
      if constexpr (How == Schedule::gpu) {
        own.sink.cells.for_each(thread, 1, [&](int /*step*/) { own.take(thread); });
      } else {
        KOKKOS_IF_ON_HOST((own.take_runs(thread * run);))
      }
    }

    /// Lists the dirty cells first, so that scattered ones can be fetched ahead.
    void take_runs(int first_run) const {
      constexpr int ahead = 24;
      std::array<int, cells_per_thread> dirty_cells;
      int count = 0;
      sink.runs.for_each(first_run, run, [&](int step) {
        const int first = (first_run + step) * run;
        sink.cells.for_each(first, run, [&](int cell) { dirty_cells[count++] = first + cell; });
        if (Clears) sink.runs.clear(first_run + step);
      });
      for (int next = 0; next < count + ahead; ++next) {
        if (next < count) visit.fetch(sink, dirty_cells[next]);
        if (next >= ahead) take(dirty_cells[next - ahead]);
      }
    }

    KOKKOS_FORCEINLINE_FUNCTION void take(int cell) const {
      visit(sink, cell);
      if constexpr (Clears) {
        for (int m = 0; m < Physics::moment_count; ++m) sink.sum_at(cell, m) = {};
        sink.cells.clear(cell);
      }
    }
  };

  struct Ignore {
    static void fetch(const Sink& sink, int at) { sink.prefetch_cells(at, at); }
    KOKKOS_FORCEINLINE_FUNCTION void operator()(const Sink& /*sink*/, int /*at*/) const {}
  };

  struct Round {
    Physics physics;
    Doubles<2> inverse_cell_size;
    Planes<Physics> planes;
    int cells;

    void fetch(const Sink& sink, int at) const {
      // Of a cell's neighbours, only the one in the next row can be new to the cache.
      const int newest = Physics::has_derivatives ? std::min(at + sink.row_stride, cells - 1) : at;
      sink.prefetch_cells(newest, newest);
      prefetch_planes(planes, at, at);
    }

    KOKKOS_FORCEINLINE_FUNCTION void operator()(const Sink& sink, int at) const {
      const auto sums = [&](int m, int di, int dj) {
        // A neighbour past a row's end is a cell of the outermost ghosts, where no sum reaches.
        const int cell =
            di == 0 && dj == 0 ? at : Kokkos::clamp(at + di + dj * sink.row_stride, 0, cells - 1);
        return sink.scales[m].value_of(sink.sum_at(cell, m));
      };
      add_exact_gains(physics, planes, inverse_cell_size, at, sums);
    }
  };

 private:
  template <bool Clears, class Visit>
  void visit_dirty(const Step& step, const char* label, const Sink& sink,
                   const Visit& visit) const {
    step.for_each(label, (cells_ - 1) / cells_per_thread + 1,
                  EachDirty<Clears, Visit>{sink, visit});
  }

  void clear(const Step& step, const Sink& sink) const {
    visit_dirty<true>(step, "halobench::deposit::reproducible::clear", sink, Ignore{});
  }

  int row_stride_;
  int cells_;
  DeviceArray<FixedPoint> exact_sums_;
  DeviceArray<std::uint8_t> dirty_cells_;
  DeviceArray<std::uint8_t> dirty_runs_;
  bool is_open_ = false;
};

}  // namespace halobench::detail
