#pragma once

#include "halobench/deposit/detail/fixed_point.hpp"
#include "halobench/deposit/detail/target.hpp"
#include "halobench/platform/launch.hpp"

// A task sums its particles' moments in a window over its tile, then empties that into a sink. The
// sink says how a term is held (`Word`, `words`, `factor`, `to_words`), and takes a window's cell
// in `add`. There `read(word, moment, di, dj)` gives the window, for `Count` moments from `First`
// on.
namespace halobench::detail {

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

  void prefetch_cells(int first, int last) const {
    for (int o = 0; o < Physics::output_count; ++o)
      prefetch_range(&planes.outputs[o][first], &planes.outputs[o][last]);
    for (int f = 0; f < Physics::field_count; ++f)
      prefetch_range(&planes.fields[f][first], &planes.fields[f][last]);
  }

  template <bool Atomic, int First, int Count, class Read>
  KOKKOS_FORCEINLINE_FUNCTION void add(int at, Read read) const {
    const auto sums = [&](int m, int di, int dj) {
      return m >= First && m < First + Count ? read(0, m - First, di, dj) : 0;
    };
    const auto gains =
        gains_at(physics, planes, at, SummedCell<decltype(sums)>{sums, inverse_cell_size});
    for (int o = 0; o < Physics::output_count; ++o) {
      if (!Atomic || gains[o] != 0) add_to<Atomic>(planes.outputs[o][at], gains[o]);
    }
  }
};

/// Sums exactly, into quanta for each moment of each stored cell.
template <int MomentCount>
struct QuantaSink {
  using Word = std::uint64_t;
  static constexpr int words = 2;
  static constexpr bool is_scaled = true;
  static constexpr int margin = 0;
  /// One flag says whether a run of this many cells holds anything.
  static constexpr int cells_per_flag = 8;

  Kokkos::Array<Scale, MomentCount> scales;
  Quanta* quanta;
  int* flags;

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION double factor(int moment) const {
    return scales[moment].factor();
  }
  template <class Words, class Real>
  KOKKOS_FORCEINLINE_FUNCTION static Kokkos::Array<Words, 2> to_words(Real term) {
    return detail::to_words<Words>(term);
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Quanta& sum_at(int at, int moment) const {
    return quanta[std::int64_t{at} * MomentCount + moment];
  }

  void prefetch_cells(int first, int last) const {
    prefetch_range(&sum_at(first, 0), &sum_at(last, MomentCount - 1));
  }

  template <bool Atomic, int First, int Count, class Read>
  KOKKOS_FORCEINLINE_FUNCTION void add(int at, Read read) const {
    Word any = 0;
    for (int m = 0; m < Count; ++m) any |= read(0, m, 0, 0) | read(1, m, 0, 0);
    if (any == 0) return;
    for (int m = 0; m < Count; ++m) {
      sum_at(at, First + m)
          .template add<Atomic>(Quanta::of_words(read(0, m, 0, 0), read(1, m, 0, 0)));
    }
    int* const flag = &flags[at / cells_per_flag];
    if (Kokkos::atomic_load(flag) == 0) Kokkos::atomic_store(flag, 1);
  }
};

}  // namespace halobench::detail
