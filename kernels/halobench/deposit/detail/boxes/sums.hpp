#pragma once

#include <cstdint>

#include "halobench/deposit/detail/accumulators.hpp"
#include "halobench/deposit/detail/dirty_flags.hpp"

namespace halobench::detail {

/// The exact sum of every stored point of a field, at that point's offset. Owns nothing.
struct MeshSums {
  FixedPoint* exact_sums;
  DirtyFlags dirty;

  template <SharedWith Others>
  KOKKOS_FORCEINLINE_FUNCTION void add(std::int64_t at, const FixedPoint& more) const {
    if constexpr (Others != SharedWith::none) {
      // Only an add to a zero word sets the flag, so that threads do not fight over its cache line.
      if (exact_sums[at].add_atomically(more) == 0) dirty.set(at);
    } else {
      exact_sums[at].add(more);
      dirty.set(at);
    }
  }
};

}  // namespace halobench::detail
