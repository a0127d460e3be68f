#pragma once

#include <cstdint>

#include "halobench/deposit/detail/boxes/grid.hpp"

namespace halobench::detail {

/// The particles of a call. A mass has no attributes.
struct BoxParticles {
  MeshParticles basic;
  Kokkos::Array<const double*, 3> attributes{};
};

/// One way to deposit one physics into a grid, which must outlive it.
class BoxMethod {
 public:
  explicit BoxMethod(BoxGrid& grid) : grid_(grid) {}
  virtual ~BoxMethod() = default;
  BoxMethod(const BoxMethod&) = delete;
  BoxMethod& operator=(const BoxMethod&) = delete;

  /// Apart from the grid's.
  [[nodiscard]] virtual std::int64_t bytes() const = 0;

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
