#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <string>
#include <vector>

namespace halobench {

using Index3 = std::array<int, 3>;
using Flags3 = std::array<bool, 3>;

constexpr Index3 operator+(const Index3& a, const Index3& b) {
  return {a[0] + b[0], a[1] + b[1], a[2] + b[2]};
}

constexpr Index3 operator-(const Index3& a, const Index3& b) {
  return {a[0] - b[0], a[1] - b[1], a[2] - b[2]};
}

constexpr Index3 elementwise_max(const Index3& a, const Index3& b) {
  return {std::max(a[0], b[0]), std::max(a[1], b[1]), std::max(a[2], b[2])};
}

/// The points from `lo` to `hi`, both included.
struct Box {
  Index3 lo{};
  Index3 hi{};

  bool operator==(const Box&) const = default;

  [[nodiscard]] constexpr bool empty() const {
    return hi[0] < lo[0] || hi[1] < lo[1] || hi[2] < lo[2];
  }
  [[nodiscard]] constexpr Index3 extent() const { return hi - lo + Index3{1, 1, 1}; }
  [[nodiscard]] constexpr std::int64_t volume() const {
    const Index3 n = extent();
    return empty() ? 0 : std::int64_t{n[0]} * n[1] * n[2];
  }
  [[nodiscard]] constexpr Box grown(const Index3& by) const { return {lo - by, hi + by}; }
  [[nodiscard]] constexpr Box shifted(const Index3& by) const { return {lo + by, hi + by}; }
};

constexpr Box intersection(const Box& a, const Box& b) {
  Box common;
  for (int axis = 0; axis < 3; ++axis) {
    common.lo[axis] = std::max(a.lo[axis], b.lo[axis]);
    common.hi[axis] = std::min(a.hi[axis], b.hi[axis]);
  }
  return common;
}

/// Appends the points of `box` outside `hole` as up to six boxes, with x rows as long as possible.
void append_difference(const Box& box, const Box& hole, std::vector<Box>& pieces);

/// Calls `visit(tile)` for the tiles of size `tile_size`, counted from `origin`, that meet `box`.
/// Each is clipped to `box`. `origin` must not lie above `box.lo`.
template <class Visit>
void for_each_tile(const Box& box, const Index3& origin, const Index3& tile_size, Visit visit) {
  const auto end_of_tile = [&](int axis, int from) {
    const int left = tile_size[axis] - 1 - (from - origin[axis]) % tile_size[axis];
    return from + std::min(left, box.hi[axis] - from);
  };
  for (int k = box.lo[2]; k <= box.hi[2]; k = end_of_tile(2, k) + 1) {
    for (int j = box.lo[1]; j <= box.hi[1]; j = end_of_tile(1, j) + 1) {
      for (int i = box.lo[0]; i <= box.hi[0]; i = end_of_tile(0, i) + 1) {
        visit(Box{{i, j, k}, {end_of_tile(0, i), end_of_tile(1, j), end_of_tile(2, k)}});
      }
    }
  }
}

std::string to_string(const Index3& index);
std::string to_string(const Box& box);

}  // namespace halobench
