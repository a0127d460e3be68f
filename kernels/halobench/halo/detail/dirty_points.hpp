#pragma once

#include "halobench/halo/detail/operations.hpp"
#include "halobench/halo/detail/tile_schedule.hpp"

namespace halobench::detail {

/// A CPU thread's gather of a tile of exact sums. It reads only dirty sums, so its time follows the
/// particles.
void gather_dirty_points(const Blocks<FixedPoint>& blocks, const Tile& tile);

}  // namespace halobench::detail
