#pragma once

#include <cstdint>

#include "halobench/deposit/detail/dirty_flags.hpp"
#include "halobench/deposit/detail/fixed_point.hpp"
#include "halobench/deposit/detail/target.hpp"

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

/// Sets a field to its sums, and clears those for the next call.
template <Schedule How>
struct RoundSums {
  /// A CPU thread takes as many points as it can read dirty flags at once.
  static constexpr int width = How == Schedule::gpu ? 1 : DirtyFlags::max_run;
  static constexpr std::int64_t runs_ahead = 3;

  MeshSums sums;
  Scale scale;
  double* field;
  std::int64_t size;

  [[nodiscard]] std::int64_t threads() const { return (size + width - 1) / width; }

  KOKKOS_FUNCTION void operator()(std::int64_t thread) const {
    const RoundSums own = *this;  // a local copy, which no store can alias
    const std::int64_t first = thread * width;
    if (How == Schedule::cpu && first + (runs_ahead + 1) * width <= size)
      own.fetch(first + runs_ahead * width);
    if (first + width <= size) {
      own.round(first, width);
    } else {
      own.round(first, static_cast<int>(size - first));
    }
  }

  /// Prefetches the cache lines of a run's dirty sums, with no branch for each line.
  KOKKOS_FORCEINLINE_FUNCTION void fetch(std::int64_t first) const {
    constexpr int per_line = 4;
    const std::uint64_t dirty_cells = sums.dirty.bits(first, width);
    if (dirty_cells == 0) return;
    for (int step = 0; step < width; step += per_line) {
      prefetch(&sums.exact_sums[first + ((dirty_cells >> step) % (1 << per_line) != 0 ? step : 0)]);
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION void round(std::int64_t first, int count) const {
    for (int step = 0; step < count; ++step) field[first + step] = 0;
    sums.dirty.for_each(first, count, [&](int step) {
      field[first + step] = scale.value_of(sums.exact_sums[first + step]);
      sums.exact_sums[first + step] = {};
      sums.dirty.clear(first + step);
    });
  }
};

}  // namespace halobench::detail
