#include "halobench/halo/detail/dirty_points.hpp"

#include <algorithm>
#include <cstdint>

namespace halobench::detail {
namespace {

/// Calls `move(source, target)` for each point that is dirty in `from`, and makes it dirty in `to`.
/// A received point has no flag, and is dirty unless it is zero.
template <class Move>
void move_dirty(const GatherExactly gather, const Block<FixedPoint> from,
                const Block<FixedPoint> to, const Tile tile, Move move) {
  const DirtyFlags flags = gather.flags();
  const auto move_run = [&](const FixedPoint* sources, FixedPoint* targets, int count) {
    const auto move_point = [&](int step) {
      move(sources[step], targets[step]);
      flags.set(gather.offset_of(targets[step]));
    };
    if (!from.is_in_buffer) flags.for_each(gather.offset_of(*sources), count, move_point);
    for (int step = 0; from.is_in_buffer && step < count; ++step) {
      if (!sources[step].is_zero()) move_point(step);
    }
  };
  const int end = tile.i + tile.width;
  for (int i = tile.i; i < end; i += DirtyFlags::max_run) {
    const int count = std::min(end - i, DirtyFlags::max_run);
    for (std::int64_t k = tile.k; k < tile.k + tile.depth; ++k) {
      for (std::int64_t j = tile.j; j < tile.j + tile.height; ++j) {
        move_run(from.origin + (i + j * from.row_stride + k * from.plane_stride),
                 to.origin + (i + j * to.row_stride + k * to.plane_stride), count);
      }
    }
  }
}

}  // namespace

// Exact sums need no order, so all terms are added to the first target. The others then copy it.
void gather_dirty_points(const Blocks<FixedPoint>& blocks, const Tile& tile) {
  const GatherExactly gather{blocks.arrays.fields};
  std::uint32_t first = 0;
  while (!blocks[first].is_written) ++first;
  const Block<FixedPoint> sums = blocks[first];
  for (std::uint32_t copy = 0; copy < blocks.size(); ++copy) {
    if (copy == first) continue;
    move_dirty(gather, blocks[copy], sums, tile,
               [](const FixedPoint& term, FixedPoint& sum) { sum += term; });
  }
  for (std::uint32_t copy = first + 1; copy < blocks.size(); ++copy) {
    if (!blocks[copy].is_written) continue;
    move_dirty(gather, sums, blocks[copy], tile,
               [](const FixedPoint& sum, FixedPoint& target) { target = sum; });
  }
}

}  // namespace halobench::detail
