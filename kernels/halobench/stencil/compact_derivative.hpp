#pragma once

#include <mpi.h>

#include <cstdint>
#include <memory>

#include "halobench/phase_observer.hpp"
#include "halobench/platform/spaces.hpp"
#include "halobench/stencil/lines.hpp"

namespace halobench {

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
