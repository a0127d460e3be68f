#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>

// The vendor* files are the only ones that call CUDA, HIP, SYCL or an MPI extension.
namespace halobench {

struct Gpu {
  std::string name;
  std::string bus_id;  ///< tells the GPUs of one host apart, whatever each rank is shown
  int ordinal = 0;     ///< the driver's number for it in this process
  std::int64_t cache_bytes = 0;
  std::int64_t free_bytes = 0;
  bool is_cpu = false;  ///< SYCL can offer one as a device
};

struct GpuCount {
  int count = 0;
  std::string error;  ///< why there is none, in the driver's words
};

/// What the MPI library and the environment say about GPU memory.
struct MpiEvidence {
  enum class Library : std::uint8_t { open_mpi, mpich, cray_mpich, other };

  Library library = Library::other;
  int major_version = 0;
  std::optional<bool> answer{};  ///< of its query for this build's GPU, if it has one
  std::string cray_setting{};    ///< MPICH_GPU_SUPPORT_ENABLED
  std::string user_setting{};    ///< HALOBENCH_GPU_AWARE_MPI
};

enum class GpuDriver : std::uint8_t { cuda, hip, level_zero, other };

bool is_gpu_build();

/// Whether Kokkos was built to allocate with cudaMallocAsync or hipMallocAsync.
bool allocates_asynchronously();

/// Needs no Kokkos.
GpuDriver gpu_driver();

/// The GPUs that this process may use. Needs no Kokkos.
GpuCount count_visible_gpus();

/// Makes a GPU this thread's current one, by which MPI_Init may choose a network card. Needs no
/// Kokkos.
void use_gpu(int ordinal);

/// The GPU that Kokkos runs on; none in a CPU build. Kokkos must be initialized.
std::optional<Gpu> current_gpu();

/// What decides whether and how managed memory migrates, such as XNACK; nothing in a CPU build.
std::map<std::string, std::string> managed_memory_settings();

/// Such as "Open MPI v4.1.4". Needs no MPI_Init.
std::string mpi_library_name();

/// Whether this is Cray MPICH without its GPU transport library. With MPICH_GPU_SUPPORT_ENABLED=1,
/// MPI_Init then aborts. Needs no MPI_Init.
bool lacks_cray_gpu_transport();

/// Call after MPI_Init.
MpiEvidence ask_mpi_about_gpus();

}  // namespace halobench
