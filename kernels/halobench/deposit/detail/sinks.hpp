#pragma once

#include "halobench/deposit/detail/dirty_flags.hpp"
#include "halobench/deposit/detail/fixed_point.hpp"
#include "halobench/deposit/detail/tally.hpp"
#include "halobench/deposit/detail/target.hpp"
#include "halobench/platform/launch.hpp"

// A task sums its particles' moments in a window over its tile, then empties that into a sink. The
// sink says how a term is held (`Word`, `words`, `factor`, `to_words`), and takes a window's cell
// in `add`. There `read(word, moment, di, dj)` gives the window, for `Count` moments from `First`
// on.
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
struct OutputSink {
  using Word = double;
  static constexpr int words = 1;
  static constexpr bool is_scaled = false;
  /// Cells beyond the particles' stencils that gain something. As many again are read.
  static constexpr int margin = Physics::has_derivatives ? 1 : 0;

  Physics physics;
  Planes<Physics> planes;
  Doubles<2> inverse_cell_size;

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION double factor(int /*moment*/) const { return 1; }
  template <class Words, class Real>
  KOKKOS_FORCEINLINE_FUNCTION static Kokkos::Array<Words, 1> to_words(Real term) {
    return {term};
  }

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
struct FixedPointSink {
  using Word = std::uint64_t;
  static constexpr int words = 2;
  static constexpr bool is_scaled = true;
  static constexpr int margin = 0;
  static constexpr int moment_count = Physics::moment_count;

  Kokkos::Array<Scale, moment_count> scales;
  FixedPoint* exact_sums;
  int row_stride;
  DirtyFlags cells;  ///< those whose outputs may gain
  DirtyFlags runs;   ///< for a CPU: the runs of `DirtyFlags::max_run` cells that hold a dirty one

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION double factor(int moment) const {
    return scales[moment].factor();
  }
  template <class Words, class Real>
  KOKKOS_FORCEINLINE_FUNCTION static Kokkos::Array<Words, 2> to_words(Real term) {
    return detail::to_words<Words>(term);
  }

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
        sum_at(at, First + m).add(more);
      }
    }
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

/// Adds particles' moments to the cells of their stencils. Every schedule forms its products here,
/// so all round alike. It takes `Count` values of type `Real`, which is a double or a pack of them.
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
    for (int m = 0; Sink::is_scaled && m < Count; ++m) {
      const Real magnitude = moments[m] > -moments[m] ? moments[m] : -moments[m];
      largest_[m] = largest_[m] > magnitude ? largest_[m] : magnitude;
      moments[m] *= factors_[m];
    }
    HALOBENCH_UNROLL
    for (int j = 0; j <= Order; ++j) {
      HALOBENCH_UNROLL
      for (int i = 0; i <= Order; ++i) {
        Word* const cell = &cells[(j * Pitch + i) * std::ptrdiff_t{cell_size}];
        for (int m = 0; m < Count; ++m) {
          const auto words = Sink::template to_words<Word>(moments[m] * y[j] * x[i]);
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
