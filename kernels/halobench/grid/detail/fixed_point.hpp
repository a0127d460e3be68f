#pragma once

#include <Kokkos_Core.hpp>
#include <bit>
#include <cstdint>

// Sums that do not depend on their order. Each term is scaled to below 1 and rounded to a whole
// number of quanta, of 2^-99. Those are added exactly, as integers.
namespace halobench::detail {

inline constexpr int high_word_bits = 49;
inline constexpr int low_word_bits = 50;
inline constexpr int fraction_bits = high_word_bits + low_word_bits;

/// A term below this, once scaled, is faint: it can have digits below the quantum.
inline constexpr double faint_bound = 0x1p52 / 0x1p99;
static_assert(fraction_bits == 99);

/// The words of this many terms add up without a carry.
inline constexpr int max_terms_per_word = (1 << (63 - high_word_bits)) - 1;

/// Adding 1.5 * 2^52 units rounds a double to whole units, and leaves their number in its last
/// bits.
inline constexpr double high_rounder = 0x1.8p52 / (std::int64_t{1} << high_word_bits);
inline constexpr double low_rounder = high_rounder / (std::int64_t{1} << low_word_bits);

/// The words of `to_words`, each plus a constant: `to_biased_words(0)`.
template <class Word = std::uint64_t, class Real>
KOKKOS_FORCEINLINE_FUNCTION Kokkos::Array<Word, 2> to_biased_words(Real term) {
  const Real high = term + high_rounder;
  const Real low = (term - (high - high_rounder)) + low_rounder;
  return {Kokkos::bit_cast<Word>(high), Kokkos::bit_cast<Word>(low)};
}

/// The quanta in `term`, as high * 2^50 + low, both in two's complement. `Real` and `Word` may be
/// packs.
template <class Word = std::uint64_t, class Real>
KOKKOS_FORCEINLINE_FUNCTION Kokkos::Array<Word, 2> to_words(Real term) {
  const auto words = to_biased_words<Word>(term);
  const auto biases = to_biased_words(0.0);
  return {words[0] - biases[0], words[1] - biases[1]};
}

/// A number of quanta, in 128 bits of two's complement.
struct alignas(16) FixedPoint {
  std::uint64_t low;
  std::uint64_t high;

  /// Joins the two words, each of which may be a sum of many from `to_words`.
  KOKKOS_FORCEINLINE_FUNCTION static FixedPoint of_words(std::uint64_t high, std::uint64_t low) {
    const auto signed_shift = [](std::uint64_t word, int bits) {
      return static_cast<std::uint64_t>(static_cast<std::int64_t>(word) >> bits);
    };
    // The bits of `low` above its own 50 carry into the high word.
    const std::uint64_t upper = high + signed_shift(low, low_word_bits);
    constexpr std::uint64_t low_mask = (std::uint64_t{1} << low_word_bits) - 1;
    return {upper << low_word_bits | (low & low_mask), signed_shift(upper, 64 - low_word_bits)};
  }

  KOKKOS_FORCEINLINE_FUNCTION static FixedPoint of_term(double term) {
    const auto words = to_words(term);
    return of_words(words[0], words[1]);
  }

  /// Returns the low word as it was. Atomic adds may interleave: the total is right once all are
  /// done.
  KOKKOS_FORCEINLINE_FUNCTION std::uint64_t add_atomically(const FixedPoint& more) {
    const std::uint64_t before = Kokkos::atomic_fetch_add(&low, more.low);
    const std::uint64_t gain = more.high + (before + more.low < before ? 1 : 0);
    if (gain != 0) Kokkos::atomic_add(&high, gain);
    return before;
  }

  KOKKOS_FORCEINLINE_FUNCTION FixedPoint& operator+=(const FixedPoint& more) {
    KOKKOS_IF_ON_DEVICE((low += more.low; high += more.high + (low < more.low ? 1 : 0);))
    KOKKOS_IF_ON_HOST((add_as_one_integer(more);))
    return *this;
  }

  /// On a CPU this is two instructions. Written word by word, GCC makes eight of it.
  void add_as_one_integer(const FixedPoint& more) {
    static_assert(std::endian::native == std::endian::little);
    using Whole [[gnu::may_alias]] = __uint128_t;
    *reinterpret_cast<Whole*>(this) += Whole{more.high} << 64 | more.low;
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION bool is_zero() const { return (low | high) == 0; }

  /// Whether half a quantum is more than a rounding of this sum would be.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION bool is_faint() const {
    return Kokkos::abs(to_double()) < 0x1p52;
  }

  /// The number of quanta as a double. It is rounded at most twice.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION double to_double() const {
    return static_cast<double>(static_cast<std::int64_t>(high + (low >> 63))) * 0x1p64 +
           static_cast<double>(static_cast<std::int64_t>(low));
  }
};

}  // namespace halobench::detail
