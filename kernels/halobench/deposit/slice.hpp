#pragma once

#include <array>
#include <cstdint>

namespace halobench {

inline constexpr int max_shape_order = 3;
inline constexpr int max_tile_size = 1024;
inline constexpr std::int64_t max_particles = (std::int64_t{1} << 31) - 4096;
inline constexpr std::int64_t max_plane_size = std::int64_t{1} << 29;

/// A two-dimensional, cell-centred grid that covers lo <= position < hi. A plane of it is stored
/// densely, x fastest, with its ghosts.
struct Slice {
  std::array<int, 2> n_cell{};
  std::array<double, 2> lo{};
  std::array<double, 2> hi{};
  int nghost = 2;

  [[nodiscard]] int stored(int axis) const { return n_cell[axis] + 2 * nghost; }
  [[nodiscard]] std::int64_t plane_size() const { return std::int64_t{stored(0)} * stored(1); }
};

/// Cells beyond its own that a particle can reach.
constexpr int shape_reach(int order, bool has_derivatives = false) {
  return (order + 1) / 2 + (has_derivatives ? 1 : 0);
}

/// Throws InputError unless `slice` is a grid within the limits, with at least `reach` ghosts.
void require_valid(const Slice& slice, int reach);

/// Throws InputError if `nghost` is below `reach`.
void require_ghosts(int nghost, int reach);

/// Throws InputError past `max_particles`.
void require_particle_count(std::int64_t count);

/// Throws InputError unless the range is finite and its `cells` have a size that can be inverted.
void require_extent(double lo, double hi, int cells);

}  // namespace halobench
