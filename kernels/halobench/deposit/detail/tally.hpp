#pragma once

#include <span>

#include "halobench/deposit/physics.hpp"
#include "halobench/platform/spaces.hpp"

namespace halobench::detail {

KOKKOS_INLINE_FUNCTION int biased_exponent(double magnitude) {
  return static_cast<int>(Kokkos::bit_cast<std::uint64_t>(magnitude) >> 52);
}

/// The counters that kernels add to. Owns nothing.
struct TallyView {
  static constexpr int first_exponent = 2;
  int* counters = nullptr;

  KOKKOS_FUNCTION void reject(int count = 1) const { Kokkos::atomic_add(&counters[0], count); }
  KOKKOS_FUNCTION void retire() const { Kokkos::atomic_add(&counters[1], 1); }

  /// Keeps the largest biased exponent that a moment has had. Only zeros leave it at 0.
  KOKKOS_FUNCTION void note_magnitude(int moment, double magnitude) const {
    if (magnitude == 0) return;
    const int exponent = Kokkos::max(biased_exponent(magnitude), 1);
    int* const largest = &counters[first_exponent + moment];
    if (exponent > Kokkos::atomic_load(largest)) Kokkos::atomic_max(largest, exponent);
  }
};

/// What one pass over the particles found.
class Tally {
 public:
  Tally(const ExecutionSpace& space, int moments);

  [[nodiscard]] TallyView restart(const ExecutionSpace& space) const;
  /// Fences.
  [[nodiscard]] DepositCounts collect(const ExecutionSpace& space) const;
  /// For each moment, as of the last `collect`.
  [[nodiscard]] std::span<const int> largest_exponents() const;

 private:
  DeviceArray<int> counters_;
  Kokkos::View<int*, Kokkos::HostSpace> collected_;
};

}  // namespace halobench::detail
