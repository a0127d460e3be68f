#pragma once

#include <cstdint>

#include "halobench/deposit/detail/locator.hpp"
#include "halobench/deposit/detail/tally.hpp"
#include "halobench/deposit/mesh.hpp"
#include "halobench/platform/launch.hpp"

namespace halobench::detail {

struct MeshBox {
  /// Of the stencils that the box stores whole: the lowest anchor, and how many there are.
  Kokkos::Array<int, 3> first_anchor;
  Kokkos::Array<unsigned, 3> anchors;
  std::int64_t offset;
  std::int64_t row_stride;
  std::int64_t plane_stride;
};

struct MeshAxis {
  double lo;
  double inverse_cell_size;
  /// Positions from `least` to below `bound` can deposit: those inside the walls, or, where the
  /// domain wraps round, any whose cell has an index.
  double least;
  double bound;
  int last_half_cell;
};

/// A particle among the domain's cells.
struct MeshPoint {
  double mass;
  Doubles<3> position;  ///< in cells
  Kokkos::Array<int, 3> anchor;
};

/// Where a particle's stencil is stored.
struct MeshStencil {
  std::int64_t lowest;
  std::int64_t row_stride;
  std::int64_t plane_stride;

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION std::int64_t row(int j, int k) const {
    return lowest + j * row_stride + k * plane_stride;
  }
};

/// The particles of one call, and the rules for which of them deposit: those that both `place` and
/// `fit` accept.
struct MeshSources {
  MeshParticles particles;
  Kokkos::Array<MeshAxis, 3> axes;
  const MeshBox* boxes;
  int box_count;

  /// Whether the particle is alive, finite and in the domain. Has no branches.
  KOKKOS_FORCEINLINE_FUNCTION bool place(int particle, int order, MeshPoint& point) const {
    point.mass = particles.mass[particle];
    bool is_sound = all_hold(point.mass != 0, 0 * point.mass == 0);
    HALOBENCH_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      const MeshAxis& along = axes[axis];
      const double x = particles.position[axis][particle];
      const bool is_in_range = all_hold(x >= along.least, x < along.bound);
      const double u = (x - along.lo) * along.inverse_cell_size;
      point.position[axis] = is_in_range ? u : 0;
      const int half_cells = static_cast<int>(Kokkos::floor(2 * point.position[axis]));
      point.anchor[axis] =
          anchor_of(half_cells < along.last_half_cell ? half_cells : along.last_half_cell, order);
      is_sound = all_hold(is_sound, is_in_range);
    }
    return is_sound;
  }

  /// Whether the particle's box stores the whole stencil at `anchor`.
  KOKKOS_FORCEINLINE_FUNCTION bool fit(int particle, const Kokkos::Array<int, 3>& anchor,
                                       MeshStencil& stencil) const {
    const int number = particles.box[particle];
    if (number < 0 || number >= box_count) return false;
    const MeshBox& box = boxes[number];
    Kokkos::Array<unsigned, 3> from_lo;
    HALOBENCH_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      from_lo[axis] = anchor[axis] - box.first_anchor[axis];  // huge if the anchor is lower
      if (from_lo[axis] >= box.anchors[axis]) return false;
    }
    stencil = {
        box.offset + from_lo[0] + from_lo[1] * box.row_stride + from_lo[2] * box.plane_stride,
        box.row_stride, box.plane_stride};
    return true;
  }

  KOKKOS_FORCEINLINE_FUNCTION bool locate(int particle, int order, MeshPoint& point,
                                          MeshStencil& stencil) const {
    return place(particle, order, point) && fit(particle, point.anchor, stencil);
  }
};

/// `MeshSources::locate` in two loops, so that a CPU can run the first as vectors.
template <int Lanes>
class Anchors {
 public:
  KOKKOS_FORCEINLINE_FUNCTION MeshPoint place(int lane, const MeshSources& sources, int particle,
                                              int order) {
    MeshPoint point;
    is_placed_[lane] = sources.place(particle, order, point) ? 1 : 0;
    for (int axis = 0; axis < 3; ++axis) anchors_[axis][lane] = point.anchor[axis];
    return point;
  }

  /// Counts a living particle that does not deposit.
  KOKKOS_FORCEINLINE_FUNCTION bool fit(int lane, const MeshSources& sources, int particle,
                                       const TallyView& tally, MeshStencil& stencil) const {
    if (is_placed_[lane] != 0 &&
        sources.fit(particle, {anchors_[0][lane], anchors_[1][lane], anchors_[2][lane]}, stencil)) {
      return true;
    }
    if (sources.particles.mass[particle] != 0) tally.reject();
    return false;
  }

 private:
  Kokkos::Array<Kokkos::Array<int, Lanes>, 3> anchors_;
  Kokkos::Array<int, Lanes> is_placed_;
};

}  // namespace halobench::detail
