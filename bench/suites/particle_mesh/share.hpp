#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <vector>

#include "halobench/grid/field_shape.hpp"
#include "suites/particle_check.hpp"
#include "suites/random.hpp"

namespace halobench::bench {

/// A case of the particle_mesh kind. The domain is periodic, and its cells have size 1.
struct MeshProblem {
  std::int64_t particles = 0;
  std::int64_t bad_particles = 0;
  bool is_clustered = false;
  int shape_order = 1;
};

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
  long double total_mass = 0;
};

// Positions take the salts 0 to 2.
inline constexpr int mass_salt = 3;
inline constexpr int decade_salt = 4;

inline double draw_position(const MeshProblem& problem, std::int64_t number, int axis, int cells) {
  const double fraction =
      problem.is_clustered ? 0.5 + normal(number, axis) / 64 : uniform(number, axis);
  return cells * fraction;
}

/// From 1e-8 to 1e8, as many in each decade.
inline double draw_mass(std::int64_t number) {
  double mass = uniform(number, mass_salt, 1e-8, 1e-7);
  for (auto decades = hash_of(number, decade_salt) % 16; decades > 0; --decades) mass *= 10;
  return mass;
}

inline void add_to_valid_cells(const MeshShare::Particle& particle, int order,
                               const FieldShape& shape, std::vector<ExpectedSum>& sums) {
  const Spline x(particle.position[0], order);
  const Spline y(particle.position[1], order);
  const Spline z(particle.position[2], order);
  const Box stencil{{x.first, y.first, z.first}, {x.last(), y.last(), z.last()}};
  shape.for_each_image(stencil, {}, [&](int box, const Index3& shift) {
    if (!shape.is_local(box)) return;
    const BoxStorage& storage = shape.storage(box);
    for_each_tile(intersection(stencil, shape.valid(box).shifted(shift)), stencil.lo, {1, 1, 1},
                  [&](const Box& cell) {
                    const double mass =
                        particle.mass * x(cell.lo[0]) * y(cell.lo[1]) * z(cell.lo[2]);
                    sums[storage.offset_of(cell.lo - shift)].add(mass, mass);
                  });
  });
}

inline MeshShare::MeshShare(const MeshProblem& problem, const FieldShape& shape)
    : sums(shape.size()) {
  const Index3& n_cell = shape.layout().domain().n_cell;
  const auto local = shape.local_boxes();
  for (std::int64_t number = 0; number < problem.particles; ++number) {
    Particle particle{{}, draw_mass(number), 0};
    Index3 cell{};
    for (int axis = 0; axis < 3; ++axis) {
      particle.position[axis] = draw_position(problem, number, axis, n_cell[axis]);
      cell[axis] = static_cast<int>(particle.position[axis]);
    }
    spoil_if_chosen(number, problem.particles, problem.bad_particles, particle.position[0],
                    particle.mass);
    shape.layout().for_each_image({cell, cell}, [&](int box, const Index3& /*shift*/) {
      if (!shape.is_local(box)) return;
      particle.box = static_cast<int>(std::ranges::lower_bound(local, box) - local.begin());
      particles.push_back(particle);
    });
    if (particle.position[0] >= 0 && std::isfinite(particle.mass)) {
      total_mass += particle.mass;
      add_to_valid_cells(particle, problem.shape_order, shape, sums);
    }
  }
  std::ranges::stable_sort(particles, {}, &Particle::box);
}

}  // namespace halobench::bench
