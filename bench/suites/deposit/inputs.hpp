#pragma once

#include "halobench/deposit/physics.hpp"
#include "halobench/platform/spaces.hpp"
#include "suites/deposit/problem.hpp"

namespace halobench::bench {

/// A case's particles and fields, on the device. docs/deposition.md defines them.
struct DepositInputs {
  explicit DepositInputs(const DepositProblem& problem);

  /// The particles in a copy of `arrays` that starts at `values`.
  [[nodiscard]] Particles<3> particles_in(double* values) const;

  std::int64_t count;
  std::int64_t stride;
  DeviceArray<double> arrays;  ///< x, y, weight and three attributes, `stride` apart
  DeviceArray<double> fields;  ///< plane after plane
};

}  // namespace halobench::bench
