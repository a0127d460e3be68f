#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>

#include "halobench/messages/gpu_aware_mpi.hpp"

// The vendor* files are the only ones that call CUDA, HIP or an MPI extension.
namespace halobench {

struct Gpu {
  std::string name;
  std::string bus_id;  ///< tells the GPUs of one host apart, whatever each rank is shown
  int ordinal = 0;     ///< among the devices that this process sees
  std::int64_t cache_bytes = 0;
  std::int64_t free_bytes = 0;
};

struct GpuCount {
  int count = 0;
  std::string error;  ///< why there is none, in the driver's words
};

bool is_gpu_build();

/// The GPUs that this process may use. Needs no Kokkos.
GpuCount count_visible_gpus();

/// The GPU that Kokkos runs on; none in a CPU build. Kokkos must be initialized.
std::optional<Gpu> current_gpu();

/// What decides whether and how managed memory migrates, such as XNACK; nothing in a CPU build.
std::map<std::string, std::string> managed_memory_settings();

/// Call after MPI_Init.
MpiEvidence ask_mpi_about_gpus();

}  // namespace halobench
