#include "halobench/deposit/detail/fixed_point.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace halobench::detail {

Scale::Scale(int largest_exponent, std::int64_t terms) {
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
}

}  // namespace halobench::detail
