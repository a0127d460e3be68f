#pragma once

#include <Kokkos_Core.hpp>
#include <cmath>
#include <cstdint>

#include "core/hash.hpp"

// What the pipeline does to each element. This defines the workload, and so its digest.
namespace halobench::bench::pipeline {

using Word = std::uint32_t;
template <int Count>
using Words = Kokkos::Array<Word, Count>;
using Record = Words<12>;
using Bounds = Words<6>;

inline constexpr int queries = 4;
inline constexpr int gathers = 16;
inline constexpr int repairs = 3;

/// About as many as the triangles that a cut through the mesh meets.
inline int few_of(int n) {
  return static_cast<int>(std::ceil(8 * std::sqrt(n)));
}

KOKKOS_FORCEINLINE_FUNCTION Word stir(Word a, Word b) {
  const Word product = (a ^ (b + 0x7F4A7C15U)) * 0x9E3779B1U;
  return product ^ product >> 15;
}

/// Picks about `wanted` of `n` words.
struct Sieve {
  Sieve(int wanted, int n, int round)
      : threshold((std::uint64_t{1} << 32) * wanted / (n > 0 ? n : 1)), salt(round) {}

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION bool picks(Word word) const {
    return stir(word, salt) < threshold;
  }

  std::uint64_t threshold;
  Word salt;
};

KOKKOS_INLINE_FUNCTION Record input_record(int index) {
  Record record;
  for (int k = 0; k < 12; ++k) record[k] = static_cast<Word>(hash_of(index, k));
  return record;
}

KOKKOS_FORCEINLINE_FUNCTION Bounds bounds_of(const Record& record, int round) {
  Bounds bounds;
  for (int k = 0; k < 6; ++k) bounds[k] = (record[k] ^ record[k + 6]) + round;
  return bounds;
}

KOKKOS_FORCEINLINE_FUNCTION Word summary_of(const Bounds& bounds) {
  return bounds[0] + bounds[1] + bounds[2] + bounds[3] + bounds[4] + bounds[5];
}

KOKKOS_FORCEINLINE_FUNCTION void edit(Record& record, int index) {
  record[0] = stir(record[0], index);
  record[7] = stir(record[7], record[0]);
}

KOKKOS_FORCEINLINE_FUNCTION void update(Record& record) {
  for (int k = 0; k < 6; ++k) record[k] += record[k + 6];
}

/// What the host makes of a record.
struct Faces {
  Words<3> corners;
  Words<3> normal;
  Words<5> origin;
};

inline Faces faces_of(const Record& r) {
  return {{r[0], r[1], r[2]}, {r[3], r[4], r[5] ^ r[6]}, {r[7], r[8], r[9], r[10], r[11]}};
}

KOKKOS_FORCEINLINE_FUNCTION Record record_of(const Words<3>& corners, const Words<3>& normal,
                                             const Words<5>& origin) {
  return {stir(corners[0], origin[4]),
          corners[1],
          corners[2],
          normal[0],
          normal[1],
          normal[2],
          origin[0],
          origin[1],
          origin[2],
          origin[3],
          origin[4],
          corners[0]};
}

/// What a value adds to a sum that depends on its place.
KOKKOS_FORCEINLINE_FUNCTION std::uint64_t weigh(Word value, int place) {
  return std::uint64_t{value} * stir(place, 1);
}

KOKKOS_FORCEINLINE_FUNCTION std::uint64_t weigh(const Record& record, int place) {
  Word all = 0;
  for (int k = 0; k < 12; ++k) all += record[k] * (2 * k + 1);
  return weigh(all, place);
}

}  // namespace halobench::bench::pipeline
