#pragma once

#include <cstdint>
#include <vector>

#include "halobench/halo/detail/regions.hpp"
#include "halobench/platform/tuning.hpp"

namespace halobench::detail {

/// The work of 32 GPU threads on a sheet: up to three regions side by side in x, such as the low
/// ghosts, the middle and the high ghosts of some rows. Threads go along the sheet's rows, so in
/// memory order. Each keeps one column and takes `HaloTuning::rows_per_thread` rows.
struct alignas(16) Warp {
  static constexpr int size = 32;

  std::uint32_t first_operand;
  std::uint32_t operand_count : 31;  ///< of the whole sheet
  std::uint32_t reads_first : 1;     ///< a copy reads its targets before it writes them
  std::uint32_t width_reciprocal;    ///< 2^31 / width, rounded up
  std::uint32_t height_reciprocal;
  std::uint16_t first_column;
  std::uint16_t first_row;
  std::uint16_t width;
  std::uint16_t height;  ///< rows in a plane
  std::uint16_t rows;
  std::uint16_t second_column;  ///< where the second region starts, or `width`
  std::uint16_t third_column;
  std::uint8_t second_operand;  ///< counted from `first_operand`; 0 in a sheet of one region
  std::uint8_t third_operand;
};
static_assert(sizeof(Warp) == 32);

/// Deals out regions that never write the same point, or do so atomically. Leaves in `work` only
/// the operands, in the order that the warps expect.
std::vector<Warp> schedule_warps(RegionList& work, const HaloTuning& tuning, int value_bytes);

}  // namespace halobench::detail
