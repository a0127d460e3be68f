#pragma once

#include <Kokkos_Core.hpp>
#include <cstdint>

#include "halobench/grid/box.hpp"

// The hash behind all inputs and digests. docs/halo.md defines it; it must never change.
namespace halobench::bench {

/// Feeds `words` to a hash, which starts from state 0.
template <class... Words>
KOKKOS_INLINE_FUNCTION std::uint64_t extend_hash(std::uint64_t state, Words... words) {
  const auto mix = [](std::uint64_t z) {
    z += 0x9E3779B97F4A7C15;
    z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9;
    z = (z ^ z >> 27) * 0x94D049BB133111EB;
    return z ^ z >> 31;
  };
  ((state = mix(state ^ static_cast<std::uint64_t>(words))), ...);
  return state;
}

template <class... Words>
KOKKOS_INLINE_FUNCTION std::uint64_t hash_of(Words... words) {
  return extend_hash(0, words...);
}

/// What a value at `place` adds to the digest of a grid of sums.
inline std::uint64_t digest_term(const Index3& place, double value) {
  return hash_of(place[0], place[1], place[2], Kokkos::bit_cast<std::uint64_t>(value + 0.0));
}

/// A whole number small enough that any sum of them is exact.
KOKKOS_INLINE_FUNCTION double small_integer(std::uint64_t hash) {
  return static_cast<int>(hash >> 44) - (1 << 19);
}

}  // namespace halobench::bench
