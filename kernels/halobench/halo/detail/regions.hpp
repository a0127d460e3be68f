#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "halobench/grid/field_shape.hpp"

namespace halobench::detail {

/// One place where the points of a region are stored, as kernels read it: one 16-byte load.
struct alignas(16) Operand {
  static constexpr std::uint32_t in_buffer = 1;  ///< else in the field
  static constexpr std::uint32_t written = 2;
  static constexpr std::uint32_t flags = in_buffer | written;

  /// The first point's offset in bytes, which may be negative. Flags take the low bits, which are
  /// otherwise zero.
  std::uint32_t offset_low;
  std::uint32_t offset_high;
  std::uint32_t row_stride;
  std::uint32_t plane_stride;
};

/// An operand while it is planned. `storage` holds the region's point `p` at its own `p - shift`.
struct Place {
  BoxStorage storage;
  Index3 shift{};
  std::uint32_t flags = 0;
};

/// Points of one box that an operation treats alike.
struct Region {
  Index3 box_corner;  ///< of the valid cells; tells the boxes apart and orders them
  Box points;
  std::uint32_t first_operand;
  std::uint32_t operand_count;
};

/// The work of one kernel launch, before it is dealt to threads.
struct RegionList {
  static constexpr int max_side = 1 << 15;

  /// Splits `points` until the width and the number of rows are within `max_side`, and each
  /// operand spans under 2^32 doubles: a GPU's 64-bit arithmetic is slow.
  void add(const Box& box_cells, const Box& points, std::span<const Place> places);

  std::vector<Region> regions;
  std::vector<Operand> operands;
  std::vector<std::int64_t> component_strides;  ///< of each operand; read past component 0 only
};

}  // namespace halobench::detail
