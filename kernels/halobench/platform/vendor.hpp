#pragma once

#include <cstdint>
#include <optional>
#include <string>

// The only place that calls CUDA, HIP or an MPI extension.
namespace halobench {

struct Gpu {
  std::string name;
  std::string bus_id;  ///< tells the GPUs of one host apart, whatever each rank is shown
  int ordinal = 0;     ///< among the devices that this process sees
  std::int64_t cache_bytes = 0;
  std::int64_t free_bytes = 0;
};

/// The GPU that Kokkos runs on; none in a CPU build. Kokkos must be initialized.
std::optional<Gpu> current_gpu();

/// True only where MPI is known to take pointers to this build's GPU memory. Call after MPI_Init.
bool mpi_takes_device_pointers();

}  // namespace halobench
