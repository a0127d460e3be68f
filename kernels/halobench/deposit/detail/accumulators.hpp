#pragma once

#include <cstdint>

#include "halobench/deposit/detail/scale.hpp"
#include "halobench/platform/vendor_scratch.hpp"

// The two accumulators. Each says how a term is held: it is multiplied by `factor`, and then split
// into `words` that add up.
namespace halobench::detail {

/// Which other threads may add to a sum at the same time. A team's sums lie in its scratch memory.
enum class SharedWith : std::uint8_t { none, team, all };

template <SharedWith Others, class T>
KOKKOS_FORCEINLINE_FUNCTION void add_to(T& sum, T value) {
  if constexpr (Others == SharedWith::all) {
    Kokkos::atomic_add(&sum, value);
  } else if constexpr (Others == SharedWith::team) {
    scratch_atomic_add(&sum, value);
  } else {
    sum += value;
  }
}

/// Sums in doubles.
struct PlainSums {
  using Word = double;
  static constexpr int words = 1;
  static constexpr bool is_scaled = false;

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION static double factor(int /*moment*/) { return 1; }
  template <class Words, class Real>
  KOKKOS_FORCEINLINE_FUNCTION static Kokkos::Array<Words, 1> to_words(Real term) {
    return {term};
  }
};

/// Sums in whole quanta, with a scale for each moment.
template <int Moments>
struct ExactSums {
  using Word = std::uint64_t;
  static constexpr int words = 2;
  static constexpr bool is_scaled = true;

  Kokkos::Array<Scale, Moments> scales;

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION double factor(int moment) const {
    return scales[moment].factor();
  }
  template <class Words, class Real>
  KOKKOS_FORCEINLINE_FUNCTION static Kokkos::Array<Words, 2> to_words(Real term) {
    return detail::to_words<Words>(term);
  }
};

/// Takes an amount to the scale of exact sums, and keeps the `largest` magnitude before that.
/// `Real` may be a pack.
template <class Sums, class Real, class Factor>
KOKKOS_FORCEINLINE_FUNCTION void take_to_scale(Real& amount, Factor factor, Real& largest) {
  if constexpr (Sums::is_scaled) {
    const Real magnitude = amount > -amount ? amount : -amount;
    largest = largest > magnitude ? largest : magnitude;
    amount *= factor;
  }
}

}  // namespace halobench::detail
