#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "halobench/halo/detail/methods.hpp"
#include "halobench/halo/detail/operands.hpp"
#include "halobench/halo/detail/tile_schedule.hpp"
#include "halobench/halo/detail/warp_schedule.hpp"
#include "halobench/platform/spaces.hpp"

// The three launch shapes. None fences.
namespace halobench::detail {

struct Launch {
  const ExecutionSpace& space;
  const std::string& label;
  Operation operation;
  Precision precision;
  Arrays arrays;
  int components;  ///< the most that a field has
  /// Where the warps or batches of each segment start, and the last one's end.
  std::span<const std::int64_t> segments;
};

struct TileBatches {
  const Tile* tiles;
  const std::int64_t* starts;
};

/// A thread for every few points, or for each exact sum. Additions are atomic.
void launch_warps(const Launch& launch, const Warp* warps, int rows_per_thread);

/// A team for each batch, with a barrier after each tile. Only for additions.
void launch_teams(const Launch& launch, const TileBatches& batches);

/// Each CPU thread takes a share of every segment, row by row. Not defined in a GPU build.
void launch_rows(const Launch& launch, const TileBatches& batches, bool has_column_strides,
                 bool is_serial);

}  // namespace halobench::detail
