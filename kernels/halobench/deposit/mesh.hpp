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
enum class MeshMethod : std::uint8_t { atomic, reproducible };

/// What becomes of the part of a particle's shape that lies past a wall.
enum class Walls : std::uint8_t {
  open,       ///< it stays in the ghosts, and the call returns its mass
  reflecting  ///< it goes to its mirror image inside
};

struct MeshOptions {
  MeshMethod method = MeshMethod::reproducible;
  int shape_order = 1;  ///< 1 is cloud-in-cell
  /// The positions of the domain's corners.
  std::array<double, 3> lo{0, 0, 0};
  std::array<double, 3> hi{1, 1, 1};
  /// False leaves each box with only its own particles' sums.
  bool sum_boundary = true;
  /// Without it, the device's own.
  std::optional<Schedule> schedule{};
  Walls walls = Walls::open;
  DepositTuning tuning{};
};

/// One rank's particles: device arrays of `count` values each, which the caller owns.
struct MeshParticles {
  std::int64_t count = 0;
  Kokkos::Array<const double*, 3> position{};
  const double* mass = nullptr;  ///< zero marks a dead particle
  const int* box = nullptr;      ///< which of `FieldShape::local_boxes()` holds it, counted from 0
};

/// The mass of one rank's particles that reached no valid cell. With that of the valid cells, the
/// masses of all ranks add up to that of the particles, to rounding.
struct MeshLosses {
  /// Living particles that are not finite, lie past a wall, or reach past their box's ghosts.
  std::int64_t rejected = 0;
  double rejected_mass = 0;  ///< of those whose mass is finite
  double outside_mass = 0;   ///< in ghosts past a wall, or where the domain has no box
};

/// Deposits particles into the boxes that hold them, ghosts included, and then sums the boundaries.
/// For cell-centred fields of one component. Must be destroyed before Kokkos and MPI are finalized.
class MeshDeposit {
 public:
  /// Collective. Throws InputError on every rank, also if their arguments differ.
  MeshDeposit(const ExecutionSpace& space, const FieldShape& shape, MPI_Comm comm,
              const MeshOptions& options = {});
  ~MeshDeposit();
  MeshDeposit(MeshDeposit&&) noexcept;
  MeshDeposit& operator=(MeshDeposit&&) noexcept;

  /// Sets each valid cell to its mass, and each ghost to its own box's share. The field may be
  /// borrowed. Collective. Fences `space`.
  MeshLosses run(const ExecutionSpace& space, const MeshParticles& particles, const Field& field);

  /// This rank's, as of the last call.
  [[nodiscard]] std::int64_t workspace_bytes() const;

 private:
  std::unique_ptr<detail::BoxDeposit> deposit_;
};

}  // namespace halobench
