#pragma once

#include <cstdint>

#include "halobench/platform/vendor.hpp"

namespace halobench {

/// Whether MPI takes pointers to GPU memory.
enum class GpuAwareMpi : std::uint8_t { yes, no, unknown, forced_on, forced_off };

/// Throws InputError unless the user's setting is empty, 0 or 1.
GpuAwareMpi judge(const MpiEvidence& evidence);
/// The same for this process. Call after MPI_Init.
GpuAwareMpi gpu_aware_mpi();

constexpr bool takes_device_pointers(GpuAwareMpi state) {
  return state == GpuAwareMpi::yes || state == GpuAwareMpi::forced_on;
}

const char* to_string(GpuAwareMpi state);

}  // namespace halobench
