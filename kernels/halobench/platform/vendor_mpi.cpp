#include <link.h>
#include <mpi.h>

#include <array>
#include <cstdlib>
#include <string_view>

#include "halobench/platform/vendor.hpp"

#if defined(OPEN_MPI) && OMPI_MAJOR_VERSION >= 5
#include <mpi-ext.h>
#endif

namespace halobench {
namespace {

/// The answer of MPI's query for the driver that Kokkos uses; none if it has no such query.
std::optional<bool> query_gpu_support([[maybe_unused]] GpuDriver driver) {
#if defined(OPEN_MPI)  // it has no query for Level Zero
#ifdef MPIX_CUDA_AWARE_SUPPORT
  if (driver == GpuDriver::cuda) return MPIX_Query_cuda_support() == 1;
#endif
#ifdef MPIX_ROCM_AWARE_SUPPORT
  if (driver == GpuDriver::hip) return MPIX_Query_rocm_support() == 1;
#endif
#elif defined(MPIX_GPU_SUPPORT_ZE)  // MPICH 3.4 and newer
  const auto query = [](int type) -> std::optional<bool> {
    int is_supported = 0;
    if (MPIX_GPU_query_support(type, &is_supported) != MPI_SUCCESS) return std::nullopt;
    return is_supported != 0;
  };
  if (driver == GpuDriver::cuda) return query(MPIX_GPU_SUPPORT_CUDA);
  if (driver == GpuDriver::level_zero) return query(MPIX_GPU_SUPPORT_ZE);
#ifdef MPIX_GPU_SUPPORT_HIP         // 4.0 and newer
  if (driver == GpuDriver::hip) return query(MPIX_GPU_SUPPORT_HIP);
#endif
#endif
  return std::nullopt;
}

bool is_library_loaded(std::string_view name) {
  const auto matches = [](dl_phdr_info* library, std::size_t /*size*/, void* wanted) {
    const std::string_view path = library->dlpi_name;
    return path.find(*static_cast<std::string_view*>(wanted)) == std::string_view::npos ? 0 : 1;
  };
  return dl_iterate_phdr(matches, &name) != 0;
}

bool is_cray_mpich() {
  return mpi_library_name().find("CRAY MPICH") != std::string::npos;
}

}  // namespace

std::string mpi_library_name() {
  std::array<char, MPI_MAX_LIBRARY_VERSION_STRING> text{};
  int length = 0;
  MPI_Get_library_version(text.data(), &length);
  const std::string all = text.data();
  return all.substr(0, all.find_first_of(",\n"));
}

bool lacks_cray_gpu_transport() {
  return is_cray_mpich() && !is_library_loaded("libmpi_gtl_");
}

MpiEvidence ask_mpi_about_gpus() {
  const auto setting = [](const char* name) {
    const char* const value = std::getenv(name);
    return value == nullptr ? "" : value;
  };
  MpiEvidence evidence{.cray_setting = setting("MPICH_GPU_SUPPORT_ENABLED"),
                       .user_setting = setting("HALOBENCH_GPU_AWARE_MPI")};
#if defined(OPEN_MPI)
  evidence.library = MpiEvidence::Library::open_mpi;
  evidence.major_version = OMPI_MAJOR_VERSION;
#elif defined(MPICH)
  evidence.library = MpiEvidence::Library::mpich;
#endif
  if (is_cray_mpich()) {
    evidence.library = MpiEvidence::Library::cray_mpich;
  } else {
    evidence.answer = query_gpu_support(gpu_driver());
  }
  return evidence;
}

}  // namespace halobench
