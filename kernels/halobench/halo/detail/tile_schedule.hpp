#pragma once

#include <cstdint>
#include <vector>

#include "halobench/halo/detail/regions.hpp"

namespace halobench::detail {

/// Part of a region, for one CPU thread or one GPU team.
struct Tile {
  std::uint32_t first_operand;
  std::uint32_t operand_count;
  int i, j, k;  ///< its low corner, counted from the region's
  int width, height, depth;
};

/// Batches run in parallel; the tiles of one batch run one after another.
struct TileSchedule {
  std::vector<Tile> tiles;
  std::vector<std::int64_t> batch_starts;  ///< and, last, the number of tiles
};

/// An estimate of a tile's cost on a CPU.
inline std::int64_t lines_touched(const Tile& tile, int value_bytes) {
  return std::int64_t{tile.width * value_bytes / bytes_per_line + 1} * tile.height * tile.depth *
         tile.operand_count;
}

/// For a CPU, where regions never write the same point: batches of about equal cost.
TileSchedule schedule_independent_tiles(const RegionList& work, int value_bytes);

/// One batch for each `tile_size` block of a box. It keeps the order of the regions.
TileSchedule schedule_ordered_tiles(const RegionList& work, const Index3& tile_size);

}  // namespace halobench::detail
