#pragma once

#include "halobench/deposit/detail/accumulators.hpp"
#include "halobench/deposit/detail/slice/target.hpp"
#include "halobench/deposit/detail/tally.hpp"
#include "halobench/grid/detail/dirty_flags.hpp"
#include "halobench/platform/launch.hpp"

// A task sums its particles' moments in a window over its tile, then empties that into a sink,
// which takes a window's cell in `add`. There `read(word, moment, di, dj)` gives the window, for
// `Count` moments from `First` on.
namespace halobench::detail {

template <class Physics>
void prefetch_planes(const Planes<Physics>& planes, int first, int last) {
  for (int o = 0; o < Physics::output_count; ++o)
    prefetch_range(&planes.outputs[o][first], &planes.outputs[o][last]);
  for (int f = 0; f < Physics::field_count; ++f)
    prefetch_range(&planes.fields[f][first], &planes.fields[f][last]);
}

/// Sums in doubles, and adds to the outputs.
template <class Physics>
struct OutputSink : PlainSums {
  /// Cells beyond the particles' stencils that gain something. As many again are read.
  static constexpr int margin = Physics::has_derivatives ? 1 : 0;

  Physics physics;
  Planes<Physics> planes;
  Doubles<2> inverse_cell_size;

  void prefetch_cells(int first, int last) const { prefetch_planes(planes, first, last); }

  template <SharedWith Others, int First, int Count, class Read>
  KOKKOS_FORCEINLINE_FUNCTION void add(int at, Read read) const {
    const auto sums = [&](int m, int di, int dj) {
      return m >= First && m < First + Count ? read(0, m - First, di, dj) : 0;
    };
    const auto gains =
        gains_at(physics, planes, at, SummedCell<decltype(sums)>{sums, inverse_cell_size});
    for (int o = 0; o < Physics::output_count; ++o) {
      if (Others == SharedWith::none || gains[o] != 0)
        add_to<Others>(planes.outputs[o][at], gains[o]);
    }
  }
};

/// Sums exactly, into quanta for each moment of each stored cell.
template <class Physics, Schedule How>
struct FixedPointSink : ExactSums<Physics::moment_count> {
  using Word = std::uint64_t;
  static constexpr int margin = 0;
  static constexpr int moment_count = Physics::moment_count;

  FixedPoint* exact_sums;
  int row_stride;
  DirtyFlags cells;  ///< those whose outputs may gain
  DirtyFlags runs;   ///< for a CPU: the runs of `DirtyFlags::max_run` cells that hold a dirty one

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION FixedPoint& sum_at(int at, int moment) const {
    return exact_sums[std::int64_t{at} * moment_count + moment];
  }

  void prefetch_cells(int first, int last) const {
    prefetch_range(&sum_at(first, 0), &sum_at(last, moment_count - 1));
    prefetch(&cells.bytes[first]);
  }

  /// Rows of exact sums lie too far apart for a CPU's own prefetcher.
  KOKKOS_FORCEINLINE_FUNCTION void prefetch_next_row(int at) const {
    constexpr int bytes = moment_count * sizeof(FixedPoint);
    for (int line = 0; line < bytes; line += 64)
      prefetch(&sum_at(at, 0), std::int64_t{row_stride} * bytes + line);
  }

  template <SharedWith Others, int First, int Count, class Read>
  KOKKOS_FORCEINLINE_FUNCTION void add(int at, Read read) const {
    Word any = 0;
    for (int m = 0; m < Count; ++m) any |= read(0, m, 0, 0) | read(1, m, 0, 0);
    if (any == 0) return;
    for (int m = 0; m < Count; ++m) {
      const FixedPoint more = FixedPoint::of_words(read(0, m, 0, 0), read(1, m, 0, 0));
      if constexpr (Others != SharedWith::none) {
        sum_at(at, First + m).add_atomically(more);
      } else {
        sum_at(at, First + m) += more;
      }
    }
    set_dirty_near(at);
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION FixedPoint* place(int moment, std::int64_t at) const {
    return &sum_at(static_cast<int>(at), moment);
  }

  KOKKOS_FORCEINLINE_FUNCTION void add_atomically(int moment, std::int64_t at,
                                                  const FixedPoint& more) const {
    place(moment, at)->add_atomically(more);
    set_dirty_near(static_cast<int>(at));
  }

  /// Marks the cells whose outputs depend on the sums at `at`.
  KOKKOS_FORCEINLINE_FUNCTION void set_dirty_near(int at) const {
    set_dirty(at);
    if constexpr (Physics::has_derivatives) {
      set_dirty(at - 1);
      set_dirty(at + 1);
      set_dirty(at - row_stride);
      set_dirty(at + row_stride);
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION void set_dirty(unsigned at) const {
    cells.set(at);
    if (How == Schedule::cpu) runs.set(at / DirtyFlags::max_run);
  }
};

/// Every exact sum forms its products here, so all round alike.
template <class Real>
KOKKOS_FORCEINLINE_FUNCTION Real term_of(Real moment, double x_weight, double y_weight) {
  return moment * y_weight * x_weight;
}

/// Adds particles' moments to the cells of their stencils. It takes `Count` values of type `Real`,
/// which is a double or a pack of them.
template <class Sink, int Order, class Real, class Word, int Count>
class Spreader {
 public:
  using Reals = Kokkos::Array<Real, Count>;
  /// A cell holds the first word of every value, then the second.
  static constexpr int cell_size = Count * Sink::words;

  /// `factors` are the sink's, for these moments.
  KOKKOS_FORCEINLINE_FUNCTION explicit Spreader(const Reals& factors) : factors_(factors) {}

  /// `cells` is the stencil's lowest, in rows of `Pitch` cells.
  template <int Pitch>
  KOKKOS_FORCEINLINE_FUNCTION void add(Reals moments, const Doubles<Order + 1>& x,
                                       const Doubles<Order + 1>& y, Word* cells) {
    for (int m = 0; m < Count; ++m) take_to_scale<Sink>(moments[m], factors_[m], largest_[m]);
    HALOBENCH_UNROLL
    for (int j = 0; j <= Order; ++j) {
      HALOBENCH_UNROLL
      for (int i = 0; i <= Order; ++i) {
        Word* const cell = &cells[(j * Pitch + i) * std::ptrdiff_t{cell_size}];
        for (int m = 0; m < Count; ++m) {
          const auto words = Sink::template to_words<Word>(term_of(moments[m], x[i], y[j]));
          for (int word = 0; word < Sink::words; ++word) cell[word * Count + m] += words[word];
        }
      }
    }
  }

  /// The largest magnitudes so far, if the sink is scaled.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION const Reals& largest() const { return largest_; }

 private:
  Reals factors_;
  Reals largest_{};
};

}  // namespace halobench::detail
