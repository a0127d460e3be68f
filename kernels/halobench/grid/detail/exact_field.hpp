#pragma once

#include <cstdint>

#include "halobench/grid/detail/dirty_flags.hpp"
#include "halobench/grid/detail/fixed_point.hpp"
#include "halobench/grid/field.hpp"

namespace halobench::detail {

/// A field of exact sums, for a halo plan. It has one component, and its plan must use `sum_gather`
/// with no `dst_nghost`. That keeps each sum dirty unless it is zero. Owns nothing.
class ExactField : public AnyField {
 public:
  /// `shape` has `exact_precision`. The fields of a group must share one array of sums, and one of
  /// flags.
  ExactField(const FieldShape& shape, FixedPoint* sums, DirtyFlags dirty)
      : AnyField(shape, FieldOrigin{sums, dirty.bytes}) {}
};

}  // namespace halobench::detail
