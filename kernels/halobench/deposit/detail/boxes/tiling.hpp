#pragma once

#include <cstdint>

#include "halobench/deposit/detail/shape.hpp"
#include "halobench/deposit/detail/tile_bins.hpp"
#include "halobench/deposit/mesh.hpp"

namespace halobench::detail {

struct MeshAxis {
  double lo;
  double inverse_cell_size;
  /// Positions from `least` to below `bound` can deposit: those inside the walls, or, where the
  /// domain wraps round, any whose cell has an index.
  double least;
  double bound;
  double last;  ///< in cells. A position just inside a wall can round to one past this.

  /// Gives 0 and false for a position that cannot deposit. Has no branches.
  KOKKOS_FORCEINLINE_FUNCTION bool to_cells(double x, double& u) const {
    const bool is_in_range = all_hold(x >= least, x < bound);
    const double cells = (x - lo) * inverse_cell_size;
    const double inside = cells < last ? cells : last;
    u = is_in_range ? inside : 0;
    return is_in_range;
  }
};

KOKKOS_FORCEINLINE_FUNCTION int half_cells_of(double u) {
  return static_cast<int>(Kokkos::floor(2 * u));
}

struct TiledBox {
  /// The half cells in which a particle's stencil stays within the box's ghosts.
  Kokkos::Array<int, 3> first_half;
  Kokkos::Array<unsigned, 3> halves;
  Kokkos::Array<int, 3> corner;  ///< the lowest cell of its first tile
  int first_tile;
  int tiles_per_row;
  int tiles_per_plane;
  int first_layer;  ///< the number of its lowest stored plane, among those of all local boxes
};

/// A rank's boxes, cut into tiles of cells. Owns nothing.
struct BoxTiling {
  using Positions = MeshParticles;

  struct Tile {
    int box;
    Kokkos::Array<int, 3> corner;  ///< its lowest cell
  };

  Kokkos::Array<MeshAxis, 3> axes;
  TileShape shape;
  const TiledBox* boxes;
  const int* box_of_tile;
  int box_count;
  int count;
  int planes;
  std::int64_t cells;  ///< the valid ones

  [[nodiscard]] int layers() const { return planes; }

  /// A CPU runs the lanes as vectors if they share a box.
  KOKKOS_FORCEINLINE_FUNCTION void find(const MeshParticles& particles, int first, int lanes,
                                        int* tiles) const {
    const int* const numbers = &particles.box[first];
    int strays = 0;
    for (int lane = 0; lane < lanes; ++lane) strays += numbers[lane] != numbers[0] ? 1 : 0;
    if (strays == 0) {
      find_in_box(numbers[0], particles, first, lanes, tiles);
      return;
    }
    for (int lane = 0; lane < lanes; ++lane) {
      find_in_box(numbers[lane], particles, first + lane, 1, &tiles[lane]);
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION void find_in_box(int number, const MeshParticles& particles,
                                               int first, int lanes, int* tiles) const {
    if (number < 0 || number >= box_count) {
      for (int lane = 0; lane < lanes; ++lane) tiles[lane] = no_tile;
      return;
    }
    const TiledBox box = boxes[number];  // local copies, whose loads need no mask in a vector loop
    const Kokkos::Array<MeshAxis, 3> own_axes = axes;
    const Kokkos::Array<int, 3> shift = shape.shift;
    const Kokkos::Array<const double*, 3> position = particles.position;
    for (int lane = 0; lane < lanes; ++lane) {
      bool fits = true;
      Kokkos::Array<unsigned, 3> place;
      HALOBENCH_UNROLL
      for (int axis = 0; axis < 3; ++axis) {
        double u = 0;
        const bool is_in_range = own_axes[axis].to_cells(position[axis][first + lane], u);
        const int half = half_cells_of(u);
        const auto from_first = static_cast<unsigned>(half - box.first_half[axis]);
        fits = all_hold(fits, is_in_range, from_first < box.halves[axis]);
        place[axis] = static_cast<unsigned>((half >> 1) - box.corner[axis]) >> shift[axis];
      }
      const unsigned tile =
          box.first_tile + place[0] + place[1] * box.tiles_per_row + place[2] * box.tiles_per_plane;
      tiles[lane] = fits ? static_cast<int>(tile) : no_tile;
    }
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Tile tile_at(int tile) const {
    const int number = box_of_tile[tile];
    const TiledBox& box = boxes[number];
    const int own = tile - box.first_tile;
    const int in_plane = own % box.tiles_per_plane;
    return {number,
            {box.corner[0] + (in_plane % box.tiles_per_row << shape.shift[0]),
             box.corner[1] + (in_plane / box.tiles_per_row << shape.shift[1]),
             box.corner[2] + (own / box.tiles_per_plane << shape.shift[2])}};
  }
};

}  // namespace halobench::detail
