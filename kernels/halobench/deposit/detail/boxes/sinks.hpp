#pragma once

#include <cstdint>

#include "halobench/deposit/detail/accumulators.hpp"
#include "halobench/deposit/detail/boxes/factors.hpp"
#include "halobench/grid/detail/dirty_flags.hpp"

namespace halobench::detail {

inline constexpr int max_components = 3;

/// Where one component of one box is stored.
struct StoredBox {
  Kokkos::Array<int, 3> lo;
  Kokkos::Array<int, 3> hi;
  std::int64_t offset;  ///< of `lo`
  Kokkos::Array<std::int64_t, 3> stride;

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION std::int64_t at(int i, int j, int k) const {
    return offset + (i - lo[0]) * stride[0] + (j - lo[1]) * stride[1] + (k - lo[2]) * stride[2];
  }
};

/// A stencil's place in storage, on its component's axes.
struct StoredStencil {
  std::int64_t lowest;
  Kokkos::Array<std::int64_t, 3> stride;

  KOKKOS_FORCEINLINE_FUNCTION StoredStencil(const StoredBox& box, int component,
                                            const Kokkos::Array<int, 3>& first)
      : lowest(box.offset), stride() {
    HALOBENCH_UNROLL
    for (int step = 0; step < 3; ++step) {
      stride[step] = box.stride[turned(component, step)];
      lowest += (first[step] - box.lo[turned(component, step)]) * stride[step];
    }
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION std::int64_t at(int i, int j, int k) const {
    return lowest + i * stride[0] + j * stride[1] + k * stride[2];
  }
};

/// A table of all local boxes and components. Owns nothing.
struct StoredBoxTable {
  const StoredBox* boxes;
  int components;

  KOKKOS_FORCEINLINE_FUNCTION const StoredBox& operator()(int box, int component) const {
    return boxes[box * components + component];
  }
};

/// Sums in doubles, in the fields themselves.
struct FieldSink : PlainSums {
  StoredBoxTable stored;
  Kokkos::Array<double*, max_components> origins;

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION double* place(int component, std::int64_t at) const {
    return pick(origins, component) + at;
  }

  template <SharedWith Others>
  KOKKOS_FORCEINLINE_FUNCTION void add(int component, std::int64_t at,
                                       const Kokkos::Array<double, 1>& more) const {
    add_to<Others>(*place(component, at), more[0]);
  }
};

/// Sums exactly, into one array for all components.
struct ExactBoxSink : ExactSums<max_components> {
  StoredBoxTable stored;
  FixedPoint* sums;
  DirtyFlags dirty;

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION FixedPoint* place(int /*component*/,
                                                              std::int64_t at) const {
    return sums + at;
  }

  template <SharedWith Others>
  KOKKOS_FORCEINLINE_FUNCTION void add(int component, std::int64_t at,
                                       const Kokkos::Array<std::uint64_t, 2>& term) const {
    if ((term[0] | term[1]) == 0) return;
    const FixedPoint more = FixedPoint::of_words(term[0], term[1]);
    if constexpr (Others != SharedWith::none) {
      add_atomically(component, at, more);
    } else {
      sums[at] += more;
      dirty.set(at);
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION void add_atomically(int /*component*/, std::int64_t at,
                                                  const FixedPoint& more) const {
    // Only an add to a zero word sets the flag, so that threads do not fight over its cache line.
    if (sums[at].add_atomically(more) == 0) dirty.set(at);
  }
};

}  // namespace halobench::detail
