#pragma once

#include <span>
#include <utility>
#include <vector>

#include "halobench/halo/options.hpp"

namespace halobench::detail {

/// A field of a plan. Its shape reaches other ranks' boxes only if the plan works in place.
struct PlannedField {
  FieldShape shape;
  Index3 active_nghost;
  Index3 dst_nghost;
};

using Group = std::vector<PlannedField>;

/// Gives each field the widths that it leaves to `options`. Checks nothing.
Group make_group(std::span<const HaloField> fields, const HaloOptions& options);

/// Throws InputError.
void require_valid(const Group& group, const HaloOptions& options);

/// Kernels and messages take the axes in memory order, which swaps x with `fastest`.
struct AxisOrder {
  int fastest = 0;

  template <class T>
  std::array<T, 3> operator()(std::array<T, 3> by_axis) const {
    std::swap(by_axis[0], by_axis[fastest]);
    return by_axis;
  }
  Box operator()(const Box& box) const { return {(*this)(box.lo), (*this)(box.hi)}; }
};

/// That of the first borrowed box, or else x first. A field that is stored otherwise is exchanged
/// more slowly.
AxisOrder axis_order_of(const Group& group);

}  // namespace halobench::detail
