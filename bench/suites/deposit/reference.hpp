#pragma once

#include <cstdint>
#include <vector>

#include "suites/deposit/inputs.hpp"
#include "suites/particle_check.hpp"

namespace halobench::bench {

/// A serial deposit, written from the formulas. It shares no arithmetic with the library.
struct DepositReference {
  DepositReference(const DepositProblem& problem, const DepositInputs& inputs);

  std::vector<ExpectedSum> sums;  ///< for each stored cell, each output
  double largest = 0;
  std::int64_t rejected = 0;
};

}  // namespace halobench::bench
