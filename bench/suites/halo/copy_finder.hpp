#pragma once

#include <Kokkos_Core.hpp>
#include <cstdint>

#include "halobench/grid/field_shape.hpp"
#include "halobench/platform/spaces.hpp"

namespace halobench::bench {

using Point = Kokkos::Array<int, 3>;

/// A box as the check sees it.
struct Patch {
  Point lo;  ///< of the valid points
  Point hi;
  std::uint64_t seed;  ///< the hash of `lo`

  /// Whether `point` is within `sign * margin` of the valid points.
  [[nodiscard]] KOKKOS_FUNCTION bool holds(const Point& point, const Point& margin = {},
                                           int sign = 1) const {
    bool inside = true;
    for (int axis = 0; axis < 3; ++axis) {
      inside = inside && point[axis] >= lo[axis] - sign * margin[axis] &&
               point[axis] <= hi[axis] + sign * margin[axis];
    }
    return inside;
  }
};

/// Finds the stored copies of one physical point, on all ranks, straight from the definition.
/// It works point by point on a grid of bins, and so shares nothing with the library's plan.
struct CopyFinder {
  CopyFinder(const ExecutionSpace& space, const FieldShape& shape);

  [[nodiscard]] KOKKOS_FUNCTION int wrap(int axis, int index) const {
    const int n = period[axis];
    return n == 0 || (index >= 0 && index < n) ? index : (index % n + n) % n;
  }

  [[nodiscard]] KOKKOS_FUNCTION int into_domain(int axis, int index) const {
    return domain_lo[axis] + wrap(axis, index - domain_lo[axis]);
  }

  /// Calls `visit(patch, index)` for each copy of `point` within `margin` of its box's valid
  /// points, by rising box and then rising index. `margin` is at most `nghost`.
  template <class Visit>
  KOKKOS_FUNCTION void for_each_copy(const Point& point, const Point& margin, Visit visit) const {
    std::int64_t bin = 0;
    for (int axis = 2; axis >= 0; --axis) {
      const int count = static_cast<int>(cuts[axis].size());
      bin = bin * (count + 1) + cuts_up_to(cuts[axis].data(), count, wrap(axis, point[axis]));
    }
    for (std::int64_t entry = bin_starts(bin); entry < bin_starts(bin + 1); ++entry) {
      visit_images(patches(bin_patches(entry)), point, margin, visit);
    }
  }

  KOKKOS_FUNCTION static int cuts_up_to(const int* cuts, int count, int index) {
    int below = 0;
    while (below < count) {
      const int middle = (below + count) / 2;
      if (cuts[middle] <= index) {
        below = middle + 1;
      } else {
        count = middle;
      }
    }
    return below;
  }

  Point period{};  ///< 0 at a wall
  Point domain_lo{};
  Point nghost{};
  DeviceArray<Patch> patches;
  Kokkos::Array<DeviceArray<int>, 3> cuts;  ///< where a new bin starts, in wrapped indices
  DeviceArray<std::int64_t> bin_starts;
  DeviceArray<int> bin_patches;  ///< those whose stored points may reach into each bin

 private:
  template <class Visit>
  KOKKOS_FUNCTION void visit_images(const Patch& patch, const Point& point, const Point& margin,
                                    Visit& visit) const {
    Point first{};
    Point last{};
    Point step{};
    for (int axis = 0; axis < 3; ++axis) {
      const int lo = patch.lo[axis] - margin[axis];
      first[axis] = lo + wrap(axis, point[axis] - lo);
      last[axis] = patch.hi[axis] + margin[axis];
      if (first[axis] < lo) return;
      step[axis] = period[axis] > 0 ? period[axis] : last[axis] - lo + 1;
    }
    for (int k = first[2]; k <= last[2]; k += step[2]) {
      for (int j = first[1]; j <= last[1]; j += step[1]) {
        for (int i = first[0]; i <= last[0]; i += step[0]) visit(patch, Point{i, j, k});
      }
    }
  }
};

inline Point to_point(const Index3& index) {
  return {index[0], index[1], index[2]};
}

}  // namespace halobench::bench
