#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "halobench/halo/options.hpp"
#include "suites/halo/exchange.hpp"

namespace halobench::bench {

enum class Input : std::uint8_t {
  by_copy,      ///< the digest's input for a sum: the copies of a point all differ
  by_position,  ///< the digest's input for a fill: the valid copies of a point agree
  inexact,      ///< as `by_copy`, in full precision: a sum's bits then depend on its order
  positive,     ///< for timing: 1 to 2, so that no sum cancels
};

/// What one rank found.
struct Findings {
  std::uint64_t digest = 0;
  std::uint64_t wrong_values = 0;
  std::string example;      ///< of a wrong value
  double useful_bytes = 0;  ///< that the call had to read and write
  int most_copies = 1;      ///< added into any one point
};

/// Writes the fields' input and checks their output against the definitions, on the device.
/// It needs no communication: any rank can compute any box's input. Every member fences.
class Oracle {
 public:
  Oracle(const std::vector<HaloField>& fields, const Exchange& exchange);
  ~Oracle();

  void load(Input input) const;
  /// Compares every stored value with what one call must make of `input`.
  [[nodiscard]] Findings check(Input input, HaloMethod method) const;
  [[nodiscard]] bool is_finite_and_non_zero() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace halobench::bench
