#pragma once

#include <mpi.h>

#include <cstdint>

#include "halobench/deposit/physics.hpp"
#include "halobench/platform/spaces.hpp"

namespace halobench::detail {

KOKKOS_INLINE_FUNCTION int biased_exponent(double magnitude) {
  return static_cast<int>(Kokkos::bit_cast<std::uint64_t>(magnitude) >> 52);
}

/// The exponent that a `Scale` is made from. Only zero has 0.
KOKKOS_INLINE_FUNCTION int scale_exponent(double magnitude) {
  return magnitude != 0 ? Kokkos::max(biased_exponent(magnitude), 1) : 0;
}

/// The counters that kernels add to. Owns nothing.
struct TallyView {
  static constexpr int faint = 2;
  static constexpr int first_exponent = 3;
  int* counters = nullptr;

  KOKKOS_FUNCTION void reject(int count = 1) const { Kokkos::atomic_add(&counters[0], count); }
  KOKKOS_FUNCTION void retire() const { Kokkos::atomic_add(&counters[1], 1); }

  /// Says that the kernel met something faint: a particle, a term or a cell.
  KOKKOS_FUNCTION void note_faint() const { raise(faint, 1); }

  /// Keeps the largest `scale_exponent` that a moment has had.
  KOKKOS_FUNCTION void note_magnitude(int moment, double magnitude) const {
    if (magnitude != 0) raise(first_exponent + moment, scale_exponent(magnitude));
  }

  /// An H100's times suggest that it serves atomic loads of one address in turn, so a GPU reads
  /// through its cache. A stale value is too low, and costs only an atomic.
  KOKKOS_FUNCTION void raise(int counter, int value) const {
    int* const largest = &counters[counter];
    const int seen = on_gpu ? *largest : Kokkos::atomic_load(largest);
    if (value > seen) Kokkos::atomic_max(largest, value);
  }
};

/// What one kernel, or one pass over the particles, found.
class Tally {
 public:
  Tally(const ExecutionSpace& space, int moments);

  [[nodiscard]] TallyView restart(const ExecutionSpace& space) const;
  /// Returns this rank's counts. The other findings become those of all ranks of `comm`, if there
  /// is one. Fences.
  DepositCounts collect(const ExecutionSpace& space, MPI_Comm comm = MPI_COMM_NULL) const;

  // As of the last `collect`.
  [[nodiscard]] bool met_faint() const { return collected_(TallyView::faint) != 0; }
  [[nodiscard]] int largest_exponent(int moment) const {
    return collected_(TallyView::first_exponent + moment);
  }

 private:
  DeviceArray<int> counters_;
  Kokkos::View<int*, Kokkos::HostSpace> collected_;
};

}  // namespace halobench::detail
