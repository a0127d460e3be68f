#pragma once

#include <string>

#include "halobench/halo/detail/methods.hpp"
#include "halobench/halo/detail/operations.hpp"
#include "halobench/halo/detail/tile_schedule.hpp"
#include "halobench/halo/detail/warp_schedule.hpp"
#include "halobench/platform/spaces.hpp"

// The three launch shapes. None fences.
namespace halobench::detail {

struct Launch {
  const ExecutionSpace& space;
  const std::string& label;
  Operation operation;
  Arrays arrays;
};

struct TileBatches {
  const Tile* tiles;
  const std::int64_t* starts;
  std::int64_t count;
};

/// A thread for every few points. Additions are atomic.
void launch_warps(const Launch& launch, const Warp* warps, std::int64_t count, int rows_per_thread);

/// A team for each batch, with a barrier after each tile. Only for additions.
void launch_teams(const Launch& launch, const TileBatches& batches);

/// A CPU thread for each batch, row by row. Not defined in a GPU build.
void launch_rows(const Launch& launch, const TileBatches& batches);

}  // namespace halobench::detail
