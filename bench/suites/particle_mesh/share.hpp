#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "suites/particle_check.hpp"
#include "suites/particle_mesh/bench.hpp"

namespace halobench::bench {

/// One rank's particles, and what its valid cells must come to. Each rank draws every particle, so
/// the reference needs no ghosts and no messages.
struct MeshShare {
  MeshShare(const MeshProblem& problem, const FieldShape& shape);

  struct Particle {
    std::array<double, 3> position;
    double mass;
    int box;  ///< among the local ones
  };

  std::vector<Particle> particles;  ///< box by box
  std::vector<ExpectedSum> sums;    ///< laid out as the field is
  // Of the sound particles of all ranks.
  double largest = 0;
  long double total_mass = 0;
};

}  // namespace halobench::bench
