#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "halobench/deposit/physics.hpp"
#include "halobench/deposit/slice.hpp"
#include "halobench/platform/spaces.hpp"
#include "halobench/platform/tuning.hpp"
#include "suites/particle_check.hpp"

namespace halobench::bench {

enum class DepositKernel : std::uint8_t { current, explicit_sources, beam, beam_xy };
enum class ParticleOrder : std::uint8_t { lattice, wake, reordered, sorted, shuffled };

/// A case of the deposit kind. Cells have size 1.
struct DepositProblem {
  static constexpr int arrays_per_particle = 6;

  DepositKernel kernel{};
  std::array<int, 2> n_cell{};
  std::int64_t particles = 0;
  std::int64_t bad_particles = 0;
  ParticleOrder order{};
  std::optional<std::array<double, 2>> beam_width{};
  int shape_order = 2;
  std::optional<int> tile_size{};
  DepositTuning tuning{};

  [[nodiscard]] bool is_beam() const { return kernel >= DepositKernel::beam; }
  [[nodiscard]] bool is_explicit() const { return kernel == DepositKernel::explicit_sources; }
  [[nodiscard]] int fields() const { return is_explicit() ? 4 : 0; }
  [[nodiscard]] int outputs() const { return std::array{4, 2, 1, 2}[static_cast<int>(kernel)]; }
  [[nodiscard]] std::int64_t cells() const { return std::int64_t{n_cell[0]} * n_cell[1]; }

  /// Every kernel has the ghosts that the derivatives need, as in HiPACE++.
  [[nodiscard]] Slice slice() const {
    return {n_cell, {0, 0}, {1.0 * n_cell[0], 1.0 * n_cell[1]}, shape_reach(shape_order, true)};
  }

  [[nodiscard]] std::int64_t particle_bytes() const {
    return particles * arrays_per_particle * std::int64_t{sizeof(double)};
  }
  [[nodiscard]] std::int64_t plane_bytes() const {
    return slice().plane_size() * std::int64_t{sizeof(double)};
  }
  [[nodiscard]] std::int64_t grid_bytes() const { return plane_bytes() * (outputs() + fields()); }
};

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

/// A serial deposit, written from the formulas. It shares no arithmetic with the library.
struct DepositReference {
  DepositReference(const DepositProblem& problem, const DepositInputs& inputs);

  std::vector<ExpectedSum> sums;  ///< for each stored cell, each output
  std::int64_t rejected = 0;
};

}  // namespace halobench::bench
