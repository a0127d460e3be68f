#include "halobench/platform/vendor.hpp"

#include <mpi.h>

#include <Kokkos_Core.hpp>
#include <array>
#include <cstdlib>
#include <stdexcept>
#include <string_view>

#if defined(OPEN_MPI) && OMPI_MAJOR_VERSION >= 5
#include <mpi-ext.h>
#endif

#if defined(KOKKOS_ENABLE_CUDA)
#define HALOBENCH_GPU(name) cuda##name
#elif defined(KOKKOS_ENABLE_HIP)
#define HALOBENCH_GPU(name) hip##name
#endif

namespace halobench {

#ifdef HALOBENCH_GPU

namespace {

void require(HALOBENCH_GPU(Error_t) status) {
  if (status != HALOBENCH_GPU(Success)) {
    throw std::runtime_error(HALOBENCH_GPU(GetErrorString)(status));
  }
}

}  // namespace

std::optional<Gpu> current_gpu() {
#ifdef KOKKOS_ENABLE_CUDA
  const auto& properties = Kokkos::Cuda().cuda_device_prop();
#else
  const auto& properties = Kokkos::HIP().hip_device_prop();
#endif
  const int ordinal = Kokkos::device_id();
  std::array<char, 64> bus_id{};
  require(HALOBENCH_GPU(DeviceGetPCIBusId)(bus_id.data(), bus_id.size(), ordinal));
  std::size_t free = 0;
  std::size_t total = 0;
  require(HALOBENCH_GPU(MemGetInfo)(&free, &total));
  return Gpu{properties.name, bus_id.data(), ordinal, properties.l2CacheSize,
             static_cast<std::int64_t>(free)};
}

#else

std::optional<Gpu> current_gpu() {
  return std::nullopt;
}

#endif

// Open MPI 4 is not asked: under UCX its answer can be wrong either way.
bool mpi_takes_device_pointers() {
#if defined(HALOBENCH_GPU) && defined(CRAY_MPICH_VERSION)
  // With this set, MPI_Init aborts unless the GPU transport layer is linked.
  const char* enabled = std::getenv("MPICH_GPU_SUPPORT_ENABLED");
  return enabled != nullptr && std::string_view(enabled) == "1";
#elif defined(KOKKOS_ENABLE_CUDA) && defined(MPIX_CUDA_AWARE_SUPPORT)
  return MPIX_Query_cuda_support() == 1;
#elif defined(KOKKOS_ENABLE_HIP) && defined(MPIX_ROCM_AWARE_SUPPORT)
  return MPIX_Query_rocm_support() == 1;
#elif defined(HALOBENCH_GPU) && defined(MPIX_GPU_SUPPORT_HIP)
#ifdef KOKKOS_ENABLE_CUDA
  constexpr int vendor = MPIX_GPU_SUPPORT_CUDA;
#else
  constexpr int vendor = MPIX_GPU_SUPPORT_HIP;
#endif
  int supported = 0;
  return MPIX_GPU_query_support(vendor, &supported) == MPI_SUCCESS && supported != 0;
#else
  return false;
#endif
}

}  // namespace halobench
