#pragma once

#include <vector>

#include "methods.hpp"

namespace halobench::test {

/// A compensated sum in long double, with what bounds the error of any other.
struct PreciseSum {
  long double sum = 0;
  long double lost = 0;
  long double magnitude = 0;
  int terms = 0;

  void add(long double term, long double size);
  [[nodiscard]] long double value() const { return sum + lost; }
};

/// The outputs from the published formulas, plane after plane. Every particle must deposit.
std::vector<PreciseSum> precise_deposit(const Scene& scene, Kernel kernel, int order);

}  // namespace halobench::test
