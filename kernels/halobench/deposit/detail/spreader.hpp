#pragma once

#include "halobench/deposit/detail/tally.hpp"
#include "halobench/platform/launch.hpp"

namespace halobench::detail {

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
