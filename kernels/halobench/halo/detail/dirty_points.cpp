#include "halobench/halo/detail/dirty_points.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>

#include "halobench/platform/tuning.hpp"

namespace halobench::detail {
namespace {

struct Point {
  std::int64_t i, j, k;

  [[nodiscard]] FixedPoint& in(const Block<FixedPoint>& block) const {
    return block.origin[i + j * block.row_stride + k * block.plane_stride];
  }
};

template <int Count>
struct ListedPoints {
  static constexpr int size = Count;

  const Point* points;

  [[nodiscard]] FixedPoint& at(const Block<FixedPoint>& block, int n) const {
    return points[n].in(block);
  }
  static constexpr bool is_real(int /*n*/) { return true; }
};

/// For each row of a tile, a bit for each of some points.
using RowBits =
    std::array<std::uint64_t, std::size_t{cpu_tuning::halo_bar_rows} * cpu_tuning::halo_bar_rows>;

/// Finds which of the `count` points from column `i` on may change, and returns whether any may. A
/// received term may be anything. A lone target keeps its value if the other terms are clean.
bool find_dirty(const Blocks<FixedPoint>& blocks, const Tile tile, int i, int count,
                RowBits& rows) {
  const GatherExactly gather{blocks.arrays.fields};
  int targets = 0;
  bool is_received = false;
  for (std::uint32_t copy = 0; copy < blocks.size(); ++copy) {
    targets += blocks[copy].is_written ? 1 : 0;
    is_received = is_received || blocks[copy].is_in_buffer;
  }
  std::fill_n(rows.begin(), tile.height * tile.depth, is_received ? DirtyFlags::all_of(count) : 0);
  if (is_received) return true;

  std::uint64_t any = 0;
  for (std::uint32_t copy = 0; copy < blocks.size(); ++copy) {
    const Block<FixedPoint> block = blocks[copy];
    if (targets == 1 && block.is_written) continue;
    std::uint64_t* row = rows.data();
    for (int k = tile.k; k < tile.k + tile.depth; ++k) {
      std::int64_t first = gather.offset_of(Point{i, tile.j, k}.in(block));
      for (int j = 0; j < tile.height; ++j, first += block.row_stride) {
        any |= * row++ |= gather.flags().bits(first, count);
      }
    }
  }
  return any != 0;
}

}  // namespace

[[gnu::flatten]] void gather_dirty_points(const Blocks<FixedPoint>& blocks, const Tile& tile) {
  const GatherExactly gather{blocks.arrays.fields};
  constexpr int at_once = 8;  // so that their cache misses overlap
  std::array<Point, at_once> points;
  int listed = 0;
  for (int i = tile.i; i < tile.i + tile.width; i += DirtyFlags::max_run) {
    RowBits rows;
    const int count = std::min(tile.i + tile.width - i, DirtyFlags::max_run);
    if (!find_dirty(blocks, tile, i, count, rows)) continue;
    const std::uint64_t* row = rows.data();
    for (int k = tile.k; k < tile.k + tile.depth; ++k) {
      for (int j = tile.j; j < tile.j + tile.height; ++j) {
        for (std::uint64_t left = *row++; left != 0; left &= left - 1) {
          points[listed++] = {i + std::countr_zero(left), j, k};
          if (listed < at_once) continue;
          gather.apply(blocks, ListedPoints<at_once>{points.data()});
          listed = 0;
        }
      }
    }
  }
  for (int at = 0; at < listed; ++at) gather.apply(blocks, ListedPoints<1>{&points[at]});
}

}  // namespace halobench::detail
