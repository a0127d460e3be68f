#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "halobench/deposit/detail/boxes/grid.hpp"
#include "halobench/platform/communicator.hpp"

namespace halobench::detail {

/// The particles of a call. A mass has no attributes.
struct BoxParticles {
  MeshParticles basic;
  Kokkos::Array<const double*, 3> attributes{};
};

/// What reached no valid point, on this rank.
struct BoxLosses {
  std::int64_t rejected = 0;
  double rejected_weight = 0;
  std::array<double, max_components> outside{};
};

/// One way to deposit one physics into a grid, which must outlive it.
class BoxMethod {
 public:
  explicit BoxMethod(BoxGrid& grid) : grid_(grid) {}
  virtual ~BoxMethod() = default;
  BoxMethod(const BoxMethod&) = delete;
  BoxMethod& operator=(const BoxMethod&) = delete;

  /// Collective. Throws InputError on every rank if the arguments of any do not fit. Fences.
  BoxLosses deposit(const ExecutionSpace& space, const BoxParticles& particles,
                    std::span<const Field* const> fields) {
    succeed_or_throw_together(grid_.comm(), [&] {
      require_particle_count(particles.basic.count);
      grid_.bind(space, fields);
    });
    const std::int64_t rejected = run(space, particles);
    return {rejected, rejected > 0 ? rejected_weight(space, particles) : 0,
            grid_.sum_outside(space)};
  }

  /// Apart from the grid's.
  [[nodiscard]] virtual std::int64_t bytes() const = 0;

  // The steps of `deposit`.

  /// Sets the fields that the grid is bound to, and returns how many particles were rejected. They
  /// are complete once `space` is fenced. Collective.
  virtual std::int64_t run(const ExecutionSpace& space, const BoxParticles& particles) = 0;
  /// The sum of those weights of rejected particles that are finite. Fences.
  [[nodiscard]] virtual double rejected_weight(const ExecutionSpace& space,
                                               const BoxParticles& particles) const = 0;

 protected:
  [[nodiscard]] BoxGrid& grid() const { return grid_; }

 private:
  BoxGrid& grid_;
};

}  // namespace halobench::detail
