#pragma once

#include "halobench/halo/detail/operations.hpp"
#include "halobench/halo/detail/tile_schedule.hpp"

namespace halobench::detail {

/// A CPU thread's gather of a tile of exact sums, from `schedule_independent_tiles`. It passes over
/// the points that it could not change, so its time follows the particles.
void gather_dirty_points(const Blocks<FixedPoint>& blocks, const Tile& tile);

}  // namespace halobench::detail
