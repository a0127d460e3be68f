#pragma once

#include <mpi.h>

#include <array>
#include <cstdint>
#include <memory>
#include <optional>

#include "halobench/grid/field.hpp"
#include "halobench/platform/tuning.hpp"

namespace halobench {
namespace detail {
class BoxDeposit;
}

/// docs/deposition.md defines each.
enum class YeeMethod : std::uint8_t { global, shared, adaptive, reproducible };
enum class CurrentScheme : std::uint8_t { esirkepov, direct };

/// They must be the same on every rank. Any consistent units will do.
struct YeeOptions {
  YeeMethod method = YeeMethod::reproducible;
  CurrentScheme scheme = CurrentScheme::esirkepov;
  int shape_order = 1;  ///< 1 to 3
  /// The positions of the domain's corners.
  std::array<double, 3> lo{0, 0, 0};
  std::array<double, 3> hi{1, 1, 1};
  double dt = 0;  ///< the time step, which must be given
  double charge = 1;
  double speed_of_light = 1;
  /// False leaves each box with only its own particles' sums.
  bool sum_boundary = true;
  /// Without it, the device's own.
  std::optional<Schedule> schedule{};
  DepositTuning tuning{};
};

/// One rank's particles: device arrays of `count` values each, which the caller owns.
struct YeeParticles {
  std::int64_t count = 0;
  Kokkos::Array<const double*, 3> position{};  ///< at the end of the step
  Kokkos::Array<const double*, 3> momentum{};  ///< the Lorentz factor times the velocity
  const double* weight = nullptr;              ///< zero marks a dead particle
  const int* box = nullptr;  ///< which of `FieldShape::local_boxes()` holds it, counted from 0
};

/// What one rank's particles brought to no valid point.
struct YeeLosses {
  /// Living particles that are not finite, lie past a wall, moved more than a cell along an axis,
  /// or could reach past their box's ghosts.
  std::int64_t rejected = 0;
  double rejected_weight = 0;  ///< of those whose weight is finite
  /// The sum of each component over the ghosts past a wall, or where the domain has no box.
  std::array<double, 3> outside_current{};
};

/// The ghosts that a particle in a valid cell can reach.
constexpr int yee_reach(int shape_order) {
  return shape_order / 2 + 1;
}

/// The shapes of Jx, Jy and Jz, with the boxes, ghosts and padding of `shape`.
std::array<FieldShape, 3> yee_shapes(const FieldShape& shape);

/// Deposits the current density of one step on the edges of a Yee grid, in the boxes that hold the
/// particles, and then sums the boundaries. Must be destroyed before Kokkos and MPI are finalized.
class YeeDeposit {
 public:
  /// For fields like `yee_shapes(shape)`. Collective. Throws InputError on every rank, also if
  /// their arguments differ.
  YeeDeposit(const ExecutionSpace& space, const FieldShape& shape, MPI_Comm comm,
             const YeeOptions& options);
  ~YeeDeposit();
  YeeDeposit(YeeDeposit&&) noexcept;
  YeeDeposit& operator=(YeeDeposit&&) noexcept;

  /// Sets each valid point to its current, and each ghost to its own box's share. The fields may be
  /// borrowed. Collective. Fences `space`.
  YeeLosses run(const ExecutionSpace& space, const YeeParticles& particles, const Field& jx,
                const Field& jy, const Field& jz);

  /// This rank's, as of the last call.
  [[nodiscard]] std::int64_t workspace_bytes() const;

 private:
  std::unique_ptr<detail::BoxDeposit> deposit_;
};

}  // namespace halobench
