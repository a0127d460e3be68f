#pragma once

#include "halobench/deposit/detail/slice/locator.hpp"
#include "halobench/deposit/detail/tile_bins.hpp"

namespace halobench::detail {

/// A slice's anchors, cut into tiles.
struct SliceTiling {
  using Positions = Particles<0>;

  Locator locator;
  int order;
  TileShape shape;
  int across;
  int count;

  SliceTiling(const Locator& grid, int shape_order, const TileShape& tile)
      : locator(grid),
        order(shape_order),
        shape(tile),
        across(along(0)),
        count(across * along(1)) {}

  [[nodiscard]] int along(int axis) const {
    return ((locator.anchors(axis, order) - 1) >> shape.shift[axis]) + 1;
  }
  [[nodiscard]] int layers() const { return locator.stored[1]; }

  KOKKOS_FORCEINLINE_FUNCTION void find(const Positions& particles, int first, int lanes,
                                        int* tiles) const {
    for (int lane = 0; lane < lanes; ++lane) {
      const double x = particles.x[first + lane];
      const double y = particles.y[first + lane];
      const Doubles<2> position = locator.in_cells(x, y);
      const int tile = (locator.anchor(0, position[0], order) >> shape.shift[0]) +
                       (locator.anchor(1, position[1], order) >> shape.shift[1]) * across;
      tiles[lane] = locator.holds(x, y) ? tile : no_tile;
    }
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Kokkos::Array<int, 2> first_anchor(int tile) const {
    return {(tile % across) << shape.shift[0], (tile / across) << shape.shift[1]};
  }
};

}  // namespace halobench::detail
