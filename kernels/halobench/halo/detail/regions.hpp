#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "halobench/halo/detail/group.hpp"

namespace halobench::detail {

/// A block of points that operands lie in. Only a call says where it is.
struct Store {
  enum class Kind : std::uint8_t { box, sent, received, scratch };

  Kind kind = Kind::box;
  int field = 0;
  int number = 0;  ///< of the box or the message
  // In a buffer, the points lie densely, and follow this many others of their field.
  Index3 extent{};
  std::int64_t first_point = 0;
};

/// What an operation does with an operand, where its place in the list does not say.
enum class Role : std::uint8_t {
  read,      ///< it is a term of the sum
  written,   ///< it is a term, and takes the sum
  added_to,  ///< it is no term, and gains the sum
};

/// One place where the points of a region are stored.
struct PlannedOperand {
  std::uint32_t store : 30;
  std::uint32_t role : 2;
  Index3 corner;  ///< the region's lowest point, counted from the store's, in memory order
};

/// An operand while its region is planned.
struct Place {
  std::uint32_t store = 0;
  Index3 lo{};                            ///< the store's lowest point, by the region's indices
  std::array<std::int64_t, 3> strides{};  ///< those that the region must be cut to suit
  Role role = Role::read;
};

/// Points of one box that an operation treats alike. Its axes are in memory order.
struct Region {
  Index3 box_corner;  ///< of the valid cells; tells the boxes apart and orders them
  Box points;
  std::uint32_t first_operand;
  std::uint32_t operand_count;
};

/// Work on one field, before it is dealt to threads.
struct RegionList {
  static constexpr int max_side = 1 << 15;
  /// Values that an operand may span: a GPU's 64-bit arithmetic is slow.
  static constexpr std::int64_t max_span = std::int64_t{1} << 32;

  /// Splits `points` until the width and the number of rows are within `max_side`, and each
  /// operand within `max_span`.
  void add(AxisOrder order, const Box& box_cells, const Box& points, std::span<const Place> places);

  std::vector<Region> regions;
  std::vector<PlannedOperand> operands;
};

}  // namespace halobench::detail
