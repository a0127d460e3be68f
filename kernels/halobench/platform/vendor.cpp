#include "halobench/platform/vendor.hpp"

#include <mpi.h>

#include <Kokkos_Core.hpp>
#include <array>
#include <cstdlib>

#include "halobench/platform/detail/gpu_api.hpp"
#include "halobench/platform/spaces.hpp"

#if defined(OPEN_MPI) && OMPI_MAJOR_VERSION >= 5
#include <mpi-ext.h>
#endif

namespace halobench {

bool is_gpu_build() {
  return on_gpu;
}

#ifdef HALOBENCH_GPU

GpuCount count_visible_gpus() {
  int count = 0;
  const auto status = HALOBENCH_GPU(GetDeviceCount)(&count);
  return {status == HALOBENCH_GPU(Success) ? count : 0, HALOBENCH_GPU(GetErrorString)(status)};
}

std::optional<Gpu> current_gpu() {
  const auto& properties = detail::device_properties();
  const int ordinal = Kokkos::device_id();
  std::array<char, 64> bus_id{};
  detail::require_success(HALOBENCH_GPU(DeviceGetPCIBusId)(bus_id.data(), bus_id.size(), ordinal));
  std::size_t free = 0;
  std::size_t total = 0;
  detail::require_success(HALOBENCH_GPU(MemGetInfo)(&free, &total));
  return Gpu{properties.name, bus_id.data(), ordinal, properties.l2CacheSize,
             static_cast<std::int64_t>(free)};
}

std::map<std::string, std::string> managed_memory_settings() {
  const auto& properties = detail::device_properties();
  const auto yes_or_no = [](int flag) { return flag != 0 ? "yes" : "no"; };
  std::map<std::string, std::string> settings{
      {"concurrent access", yes_or_no(properties.concurrentManagedAccess)},
      {"access to pageable memory", yes_or_no(properties.pageableMemoryAccess)}};
#ifdef KOKKOS_ENABLE_HIP
  const char* const xnack = std::getenv("HSA_XNACK");
  settings["HSA_XNACK"] = xnack == nullptr ? "unset" : xnack;
  settings["target"] = properties.gcnArchName;  // such as gfx90a:sramecc+:xnack-
#endif
  return settings;
}

#else

GpuCount count_visible_gpus() {
  return {0, "this is a CPU build"};
}

std::optional<Gpu> current_gpu() {
  return std::nullopt;
}

std::map<std::string, std::string> managed_memory_settings() {
  return {};
}

#endif

MpiEvidence ask_mpi_about_gpus() {
  const auto setting = [](const char* name) {
    const char* const value = std::getenv(name);
    return value == nullptr ? "" : value;
  };
  MpiEvidence evidence{.cray_setting = setting("MPICH_GPU_SUPPORT_ENABLED"),
                       .user_setting = setting("HALOBENCH_GPU_AWARE_MPI")};
#if defined(CRAY_MPICH_VERSION)
  evidence.library = MpiEvidence::Library::cray_mpich;
#elif defined(OPEN_MPI)
  evidence.library = MpiEvidence::Library::open_mpi;
  evidence.major_version = OMPI_MAJOR_VERSION;
#if defined(KOKKOS_ENABLE_HIP) && defined(MPIX_ROCM_AWARE_SUPPORT)
  evidence.answer = MPIX_Query_rocm_support() == 1;
#elif !defined(KOKKOS_ENABLE_HIP) && defined(MPIX_CUDA_AWARE_SUPPORT)
  evidence.answer = MPIX_Query_cuda_support() == 1;
#endif
#elif defined(MPIX_GPU_SUPPORT_HIP)
  evidence.library = MpiEvidence::Library::mpich;
#ifdef KOKKOS_ENABLE_HIP
  constexpr int vendor = MPIX_GPU_SUPPORT_HIP;
#else
  constexpr int vendor = MPIX_GPU_SUPPORT_CUDA;
#endif
  int supported = 0;
  if (MPIX_GPU_query_support(vendor, &supported) == MPI_SUCCESS) evidence.answer = supported != 0;
#endif
  return evidence;
}

}  // namespace halobench
