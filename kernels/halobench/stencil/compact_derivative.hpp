#pragma once

#include <mpi.h>

#include <cstdint>
#include <memory>
#include <optional>

#include "halobench/messages/transport.hpp"
#include "halobench/phase_observer.hpp"
#include "halobench/platform/spaces.hpp"
#include "halobench/platform/tuning.hpp"

namespace halobench {

// In x3d2's storage, a group holds a few lines side by side, so that a row of it is contiguous.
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

inline constexpr int group_width = lines_per_group(on_gpu);

/// Some rows of every group, on the device. Owns nothing.
struct GroupRows {
  double* first = nullptr;
  std::int64_t group_stride = 0;

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION double* row(int group, int number) const {
    return first + group * group_stride + std::int64_t{number} * group_width;
  }
};

/// A rank's lines, and wherever their ghosts are.
struct GhostedLines {
  GroupRows low;
  GroupRows points;
  GroupRows high;
};

/// x3d2's distributed solver for the sixth-order compact second derivative; docs/ghost-layout.md
/// has the formulas. Must be destroyed before Kokkos and MPI are finalized.
class CompactDerivative {
 public:
  /// Collective. Throws InputError.
  CompactDerivative(const ExecutionSpace& space, MPI_Comm comm, const LineOptions& options);
  ~CompactDerivative();

  /// `input` has `points + 2 * ghost_rows()` rows a group, and `output` has `points`. The phases
  /// are pack, exchange, unpack and solve. Collective. Complete once `space` is fenced.
  void run(const ExecutionSpace& space, double* input, double* output,
           const PhaseObserver& observer = {});

  [[nodiscard]] GhostedLines lines_of(double* input) const;
  /// The transport that the ghosts travel by.
  [[nodiscard]] Transport transport() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace halobench
