#pragma once

#include <cstdint>

#include "halobench/deposit/physics.hpp"
#include "halobench/grid/detail/fixed_point.hpp"

namespace halobench::detail {

/// A power of two above every term of a sum. It does not depend on the order of the terms.
class Scale {
 public:
  /// For `terms` terms in all, none with a biased exponent above `largest_exponent`. They have been
  /// multiplied by `lift`, a power of two that `value_of` takes out again. Throws
  /// std::runtime_error if the scale is subnormal and this program flushes such numbers.
  Scale(int largest_exponent, std::int64_t terms, double lift = 1);
  Scale() : Scale(0, 0) {}

  bool operator==(const Scale&) const = default;

  /// Takes every term to below 1.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION double factor() const { return inverse_; }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION double value_of(const FixedPoint& sum) const {
    return sum.to_double() * 0x1p-35 * unit_ * inverse_lift_;
  }
  /// The same for a sum of one term that is not faint.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION double value_of(double term) const {
    return term * 0x1p64 * unit_ * inverse_lift_;
  }

 private:
  double inverse_;
  double unit_;  ///< 2^35 quanta: one quantum could underflow
  double inverse_lift_;
};

}  // namespace halobench::detail
