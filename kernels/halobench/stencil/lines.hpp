#pragma once

#include <cstdint>
#include <optional>

#include "halobench/messages/transport.hpp"
#include "halobench/platform/tuning.hpp"

// x3d2's storage: a group holds a few lines side by side, so that a row of it is contiguous.
namespace halobench {

inline constexpr int line_ghosts = 4;  ///< rows at each end
/// With fewer points on a rank, the coupling that the solver drops passes 1e-10.
inline constexpr int min_line_points = 16;
inline constexpr int max_line_points = 1 << 20;
inline constexpr int max_line_groups = 1 << 21;

constexpr int lines_per_group(bool is_gpu) {
  return is_gpu ? 32 : 16;
}

enum class GhostLayout : std::uint8_t {
  separate,  ///< ghosts stay in the receive buffers, where the solver reads them
  packed,    ///< ghosts are rows of the field, packed and unpacked by kernels
  datatype,  ///< ghosts are rows of the field, which MPI moves with a vector type
};

/// One rank's share of periodic lines that run round a ring of ranks. The same on every rank.
struct LineOptions {
  GhostLayout layout = GhostLayout::separate;
  int points = 0;  ///< of a line, on each rank
  int groups = 0;
  double spacing = 1;
  /// How the buffers travel: automatic, staged or direct.
  Transport transport = Transport::automatic;
  /// Without it, the device's own.
  std::optional<Schedule> schedule{};

  /// Rows that the input holds before, and after, the points of each group.
  [[nodiscard]] int ghost_rows() const { return layout == GhostLayout::separate ? 0 : line_ghosts; }
};

}  // namespace halobench
