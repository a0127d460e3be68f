#pragma once

#include "halobench/deposit/detail/locator.hpp"
#include "halobench/deposit/detail/sinks.hpp"

namespace halobench::detail {

/// The exact sums of every stored cell. They are zero between calls.
template <class Physics, Schedule How>
class QuantaGrid {
 public:
  using Sink = QuantaSink<Physics::moment_count>;

  QuantaGrid(const ExecutionSpace& space, const Locator& locator)
      : cells_(locator.stored[0] * locator.stored[1]),
        quanta_(allocate<Quanta>(space, "halobench::deposit::reproducible::quanta",
                                 std::size_t{Physics::moment_count} * cells_)),
        flags_(Kokkos::view_alloc(space, "halobench::deposit::reproducible::flags"),
               cells_ / Sink::cells_per_flag + 1) {
    Kokkos::deep_copy(space, quanta_, Quanta{});
  }

  /// A sink over sums of zero, whatever became of the last one.
  Sink open(const ExecutionSpace& space,
            const Kokkos::Array<Scale, Physics::moment_count>& scales) {
    const Sink sink{scales, quanta_.data(), flags_.data()};
    if (is_open_) close(space, sink, true);
    is_open_ = true;
    return sink;
  }

  /// Rounds the sums, and adds what they make to the outputs.
  void add_to_outputs(const ExecutionSpace& space, const Sink& sink, const Physics& physics,
                      const Locator& locator, const Planes<Physics>& planes) {
    for_each_run(space, "halobench::deposit::reproducible::round",
                 Round{sink, physics, locator, planes, cells_});
    close(space, sink, Physics::has_derivatives);
  }

  [[nodiscard]] std::int64_t bytes() const { return bytes_of(quanta_) + bytes_of(flags_); }

  static constexpr int cells_per_thread = How == Schedule::gpu ? 1 : Sink::cells_per_flag;

  struct Clear {
    Sink sink;
    int cells;

    KOKKOS_FUNCTION void operator()(int run) const {
      const int first = run * cells_per_thread;
      if (sink.flags[first / Sink::cells_per_flag] == 0) return;
      const int end = Kokkos::min(first + cells_per_thread, cells);
      for (int at = first; at < end; ++at) {
        for (int m = 0; m < Physics::moment_count; ++m) sink.sum_at(at, m) = {};
      }
    }
  };

  struct Round {
    Sink sink;
    Physics physics;
    Locator locator;
    Planes<Physics> planes;
    int cells;

    /// A neighbour past a row's end is a cell of the outermost ghosts, where no sum reaches.
    [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int neighbour(int at, int di, int dj) const {
      return Kokkos::clamp(at + di + dj * locator.stored[0], 0, cells - 1);
    }

    [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION bool can_gain(int first, int last) const {
      const auto flag = [&](int at, int di, int dj) {
        return sink.flags[neighbour(at, di, dj) / Sink::cells_per_flag];
      };
      if (!Physics::has_derivatives) return flag(first, 0, 0) != 0;
      return (flag(first, 0, 0) | flag(first, -1, 0) | flag(last, 1, 0) | flag(first, 0, -1) |
              flag(last, 0, -1) | flag(first, 0, 1) | flag(last, 0, 1)) != 0;
    }

    KOKKOS_FUNCTION void operator()(int run) const {
      const int first = run * cells_per_thread;
      const int end = Kokkos::min(first + cells_per_thread, cells);
      if (!can_gain(first, end - 1)) return;
      const Round own = *this;  // which no store below can alias
      for (int at = first; at < end; ++at) own.add_cell(at);
      // No other cell reads these sums, so they can be cleared while they are in cache.
      if (!Physics::has_derivatives) Clear{sink, cells}(run);
    }

    KOKKOS_FORCEINLINE_FUNCTION void add_cell(int at) const {
      const auto sums = [&](int m, int di, int dj) {
        return sink.scales[m].value_of(
            sink.sum_at(di == 0 && dj == 0 ? at : neighbour(at, di, dj), m));
      };
      const auto gains = gains_at(physics, planes, at,
                                  SummedCell<decltype(sums)>{sums, locator.inverse_cell_size});
      // Which empty cells are visited differs between schedules, and adding 0 would change -0.
      for (int o = 0; o < Physics::output_count; ++o) {
        if (gains[o] != 0) planes.outputs[o][at] += gains[o];
      }
    }
  };

 private:
  template <class Kernel>
  void for_each_run(const ExecutionSpace& space, const char* label, const Kernel& kernel) const {
    Kokkos::parallel_for(label, Range(space, 0, (cells_ - 1) / cells_per_thread + 1), kernel);
  }

  void close(const ExecutionSpace& space, const Sink& sink, bool holds_sums) {
    if (holds_sums) {
      for_each_run(space, "halobench::deposit::reproducible::clear", Clear{sink, cells_});
    }
    Kokkos::deep_copy(space, flags_, 0);
    is_open_ = false;
  }

  int cells_;
  DeviceArray<Quanta> quanta_;
  DeviceArray<int> flags_;
  bool is_open_ = false;
};

}  // namespace halobench::detail
