#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "halobench/deposit/yee.hpp"
#include "suites/particle_check.hpp"

namespace halobench::bench {

enum class PlasmaOrder : std::uint8_t { lattice, drifted, shuffled };

/// A case of the yee_current kind. The domain is periodic. Its cells have size 1, and so has c.
struct YeeProblem {
  /// 0.999 of the Yee scheme's limit, 1/sqrt(3).
  // NOLINTNEXTLINE(modernize-use-std-numbers): the digests are of this rounding
  static constexpr double dt = 0.999 * 0.5773502691896258;
  static constexpr double charge = -1;

  double per_cell = 0;
  int shape_order = 1;
  CurrentScheme scheme = CurrentScheme::esirkepov;
  PlasmaOrder order = PlasmaOrder::lattice;
  std::int64_t bad_particles = 0;
};

/// One rank's particles, and what its valid points must come to. A rank draws the particles of its
/// boxes and of the cells round them, so the reference needs no messages.
struct PlasmaShare {
  PlasmaShare(const YeeProblem& problem, const std::array<FieldShape, 3>& shapes);

  struct Particle {
    std::array<double, 3> position;
    std::array<double, 3> momentum;
    double weight;
    int box;  ///< among the local ones
  };

  std::vector<Particle> particles;               ///< box by box
  std::array<std::vector<ExpectedSum>, 3> sums;  ///< laid out as the fields are
};

/// Of all ranks.
std::int64_t count_particles(const YeeProblem& problem, const Index3& n_cell);

}  // namespace halobench::bench
