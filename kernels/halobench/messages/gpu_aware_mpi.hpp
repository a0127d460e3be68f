#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace halobench {

/// Whether MPI takes pointers to GPU memory.
enum class GpuAwareMpi : std::uint8_t { yes, no, unknown, forced_on, forced_off };

/// What the MPI library and the environment say.
struct MpiEvidence {
  enum class Library : std::uint8_t { open_mpi, mpich, cray_mpich, other };

  Library library = Library::other;
  int major_version = 0;
  std::optional<bool> answer{};  ///< of its query for this build's GPU, if it has one
  std::string cray_setting{};    ///< MPICH_GPU_SUPPORT_ENABLED
  std::string user_setting{};    ///< HALOBENCH_GPU_AWARE_MPI
};

/// Throws InputError unless the user's setting is empty, 0 or 1.
GpuAwareMpi judge(const MpiEvidence& evidence);
/// The same for this process. Call after MPI_Init.
GpuAwareMpi gpu_aware_mpi();

constexpr bool takes_device_pointers(GpuAwareMpi state) {
  return state == GpuAwareMpi::yes || state == GpuAwareMpi::forced_on;
}

const char* to_string(GpuAwareMpi state);

}  // namespace halobench
