#pragma once

#include <cstdint>
#include <numbers>

#include "core/hash.hpp"

// Inputs with the same bits on every machine: from the hash, with no call to the maths library.
// Compile their users without fused multiply-add.
namespace halobench::bench {

/// From 0 to below 1.
inline double uniform(std::uint64_t index, std::uint64_t salt) {
  return static_cast<double>(hash_of(index, salt) >> 11) * 0x1p-53;
}

inline double uniform(std::uint64_t index, std::uint64_t salt, double lo, double hi) {
  return lo + (hi - lo) * uniform(index, salt);
}

/// Mean 0 and variance 1: the sum of twelve uniform deviates, so within six of the mean.
inline double normal(std::uint64_t index, std::uint64_t salt) {
  constexpr int bits = 21;
  constexpr std::uint64_t mask = (1 << bits) - 1;
  const std::uint64_t seed = hash_of(index, salt);
  std::uint64_t sum = 0;
  for (int draw = 0; draw < 4; ++draw) {
    const std::uint64_t hash = extend_hash(seed, draw);
    sum += (hash & mask) + (hash >> bits & mask) + (hash >> 2 * bits & mask);
  }
  return static_cast<double>(sum) / mask - 6;
}

/// Good to 1e-9, for an angle of 0 or more.
inline double sine(double angle) {
  using std::numbers::pi;
  const auto half_turns = (static_cast<std::int64_t>(2 * (angle / pi)) + 1) / 2;
  const double rest = angle - static_cast<double>(half_turns) * pi;
  double series = 1;
  for (int power = 13; power > 1; power -= 2) {
    series = 1 - series * (rest * rest) * (1.0 / (power * (power - 1)));
  }
  return half_turns % 2 == 0 ? rest * series : -rest * series;
}

inline double cosine(double angle) {
  return sine(angle + std::numbers::pi / 2);
}

}  // namespace halobench::bench
