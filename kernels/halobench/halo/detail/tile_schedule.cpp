#include "halobench/halo/detail/tile_schedule.hpp"

#include <algorithm>
#include <array>

#include "halobench/platform/tuning.hpp"

namespace halobench::detail {
namespace {

struct KeyedTile {
  std::array<int, 8> key;
  Tile tile;
};

/// Cuts the regions along a grid of blocks that has a corner at `anchor(region)`. Sorts the tiles
/// by `key(region, block, tile's points)`, keeping the regions' order among equals.
template <class Anchor, class Key>
std::vector<KeyedTile> cut_and_sort(const RegionList& work, const Index3& block_size, Anchor anchor,
                                    Key key) {
  Index3 room_for_ghosts{};
  for (int axis = 0; axis < 3; ++axis) {
    room_for_ghosts[axis] = (max_nghost / block_size[axis] + 1) * block_size[axis];
  }
  std::vector<KeyedTile> tiles;
  for (const Region& region : work.regions) {
    const Index3 origin = anchor(region) - room_for_ghosts;
    for_each_tile(region.points, origin, block_size, [&](const Box& part) {
      Index3 block = part.lo - origin;
      for (int axis = 0; axis < 3; ++axis) block[axis] /= block_size[axis];
      const Index3 corner = part.lo - region.points.lo;
      const Index3 extent = part.extent();
      tiles.push_back({key(region, block, part),
                       {region.first_operand, region.operand_count, corner[0], corner[1], corner[2],
                        extent[0], extent[1], extent[2]}});
    });
  }
  std::ranges::stable_sort(tiles, {}, &KeyedTile::key);
  return tiles;
}

template <class StartsBatch>
TileSchedule make_batches(const std::vector<KeyedTile>& tiles, StartsBatch starts_batch) {
  TileSchedule schedule;
  for (std::size_t at = 0; at < tiles.size(); ++at) {
    if (at == 0 || starts_batch(tiles[at - 1], tiles[at])) {
      schedule.batch_starts.push_back(std::ssize(schedule.tiles));
    }
    schedule.tiles.push_back(tiles[at].tile);
  }
  schedule.batch_starts.push_back(std::ssize(schedule.tiles));
  return schedule;
}

}  // namespace

// One cache line at the end of a row holds both the values that a box sends to its x neighbour and
// the ghosts that it receives. Tiles follow bars of rows across the whole domain, so that each such
// line is still in L2 for its second use.
TileSchedule schedule_independent_tiles(const RegionList& work, int value_bytes) {
  constexpr int side = cpu_tuning::halo_bar_rows;
  const bool is_flat = std::ranges::all_of(
      work.regions, [](const Region& region) { return region.points.extent()[2] == 1; });
  const Index3 bar{RegionList::max_side, is_flat ? side * side : side, is_flat ? 1 : side};
  const auto tiles = cut_and_sort(
      work, bar,
      [](const Region& region) {
        return Index3{region.points.lo[0], -max_cells_per_side, -max_cells_per_side};
      },
      [](const Region& region, const Index3& block, const Box& part) {
        const Index3& box = region.box_corner;
        return std::array{block[2], block[1],   box[2],     box[1],
                          box[0],   part.lo[2], part.lo[1], part.lo[0]};
      });
  std::int64_t lines = 0;
  return make_batches(tiles, [&](const KeyedTile& last, const KeyedTile& /*next*/) {
    lines += lines_touched(last.tile, value_bytes);
    const bool is_full = lines >= cpu_tuning::halo_lines_per_batch;
    if (is_full) lines = 0;
    return is_full;
  });
}

TileSchedule schedule_ordered_tiles(const RegionList& work, const Index3& tile_size) {
  const auto tiles = cut_and_sort(
      work, tile_size, [](const Region& region) { return region.box_corner; },
      [](const Region& region, const Index3& block, const Box& /*part*/) {
        const Index3& box = region.box_corner;
        return std::array{box[2], box[1], box[0], block[2], block[1], block[0], 0, 0};
      });
  return make_batches(
      tiles, [](const KeyedTile& last, const KeyedTile& next) { return last.key != next.key; });
}

}  // namespace halobench::detail
