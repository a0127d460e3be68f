#include "halobench/deposit/detail/scale.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <stdexcept>

namespace halobench::detail {
namespace {

bool flushes_subnormals() {
  const volatile double least_normal = std::numeric_limits<double>::min();
  const volatile double half = least_normal / 2;
  return half * 2 != least_normal;
}

}  // namespace

Scale::Scale(int largest_exponent, std::int64_t terms, double lift) : inverse_lift_(1 / lift) {
  // In steps of eight times, so that data which changes slowly keeps its scale.
  constexpr int step = 3;
  constexpr int bias = 1022;
  // Here a quantum is already below the least double.
  constexpr int least_power = -1008;
  constexpr int spare_bits = 127 - fraction_bits;
  const int count_bits = static_cast<int>(std::bit_width(static_cast<std::uint64_t>(terms)));
  const int power = std::max((largest_exponent + step - 1) / step * step - bias, least_power) +
                    std::max(count_bits - spare_bits, 0);
  inverse_ = std::ldexp(1.0, -power);
  unit_ = std::ldexp(0x1p35, power - fraction_bits);
  const bool needs_subnormals = !std::isnormal(inverse_) || !std::isnormal(unit_);
  if (largest_exponent > 0 && needs_subnormals && flushes_subnormals()) {
    throw std::runtime_error(
        "this program flushes subnormal numbers to zero, and an exact sum of values so large or so "
        "small needs them; build main with -fp-model=precise, and link without -ffast-math");
  }
}

}  // namespace halobench::detail
