#pragma once

#include <cstdint>
#include <sstream>
#include <string>

#include "halobench/grid/box.hpp"

namespace halobench::bench {

/// Counts the values that a check refused, and keeps the first as an example.
struct WrongValues {
  std::uint64_t count = 0;
  std::string example;

  void add(const Index3& place, double value, double expected) {
    if (count++ > 0) return;
    std::ostringstream text;
    text.precision(17);
    text << to_string(place) << " is " << value << ", not " << expected;
    example = text.str();
  }
};

/// Empty if no value is wrong, and as many particles were left out as should be.
inline std::string describe_faults(const WrongValues& wrong, std::int64_t left_out,
                                   std::int64_t expected) {
  if (wrong.count > 0) return "wrong values: " + std::to_string(wrong.count) + "; " + wrong.example;
  if (left_out == expected) return "";
  return "it left out " + std::to_string(left_out) + " particles, not " + std::to_string(expected);
}

}  // namespace halobench::bench
