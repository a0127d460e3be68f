#include "halobench/platform/vendor_memory.hpp"

#include <string_view>

#include "halobench/input_error.hpp"
#include "halobench/platform/detail/gpu_api.hpp"

namespace halobench {

#ifdef HALOBENCH_GPU

namespace {

/// CUDA refuses both hints where the host and the device cannot use managed memory at once.
bool takes_hints() {
  return detail::device_properties().concurrentManagedAccess != 0;
}

auto location_of(Side side) {
#if defined(CUDART_VERSION) && CUDART_VERSION >= 13000
  return side == Side::host ? cudaMemLocation{cudaMemLocationTypeHost, 0}
                            : cudaMemLocation{cudaMemLocationTypeDevice, detail::device_ordinal()};
#else
  return side == Side::host ? HALOBENCH_GPU(CpuDeviceId) : detail::device_ordinal();
#endif
}

}  // namespace

void advise_host_residence(const void* managed, std::int64_t bytes) {
  if (!takes_hints()) return;
  detail::require_success(HALOBENCH_GPU(MemAdvise)(
      managed, bytes, HALOBENCH_GPU(MemAdviseSetPreferredLocation), location_of(Side::host)));
}

void prefetch_managed(const ExecutionSpace& space, const void* managed, std::int64_t bytes,
                      Side to) {
  if (!takes_hints()) return;
#if defined(CUDART_VERSION) && CUDART_VERSION >= 13000
  detail::require_success(
      cudaMemPrefetchAsync(managed, bytes, location_of(to), 0, detail::stream_of(space)));
#else
  detail::require_success(
      HALOBENCH_GPU(MemPrefetchAsync)(managed, bytes, location_of(to), detail::stream_of(space)));
#endif
}

#else

void advise_host_residence(const void* /*managed*/, std::int64_t /*bytes*/) {}

void prefetch_managed([[maybe_unused]] const ExecutionSpace& space,
                      [[maybe_unused]] const void* managed, [[maybe_unused]] std::int64_t bytes,
                      [[maybe_unused]] Side to) {
#ifdef KOKKOS_ENABLE_SYCL
  if (to == Side::device) space.sycl_queue().prefetch(managed, bytes);
#endif
}

#endif

bool is_host_memory([[maybe_unused]] const void* array) {
#if defined(KOKKOS_ENABLE_CUDA)
  cudaPointerAttributes found{};
  detail::require_success(cudaPointerGetAttributes(&found, array));
  return found.type == cudaMemoryTypeUnregistered;
#elif defined(KOKKOS_ENABLE_HIP)
  // Before ROCm 6, the call fails for such memory. From then on, it finds no device pointer.
  hipPointerAttribute_t found{};
  if (hipPointerGetAttributes(&found, array) == hipSuccess) return found.devicePointer == nullptr;
  static_cast<void>(hipGetLastError());  // or Kokkos would find it
  return true;
#elif defined(KOKKOS_ENABLE_SYCL)
  return sycl::get_pointer_type(array, ExecutionSpace().sycl_queue().get_context()) ==
         sycl::usm::alloc::unknown;
#else
  return false;
#endif
}

#ifdef KOKKOS_ENABLE_HIP

bool loses_atomic_adds(const void* array) {
  const std::string_view target = detail::device_properties().gcnArchName;
  if (!target.starts_with("gfx90a")) return false;
  hipPointerAttribute_t found{};
  const bool is_known = hipPointerGetAttributes(&found, array) == hipSuccess;
  if (is_known && found.isManaged == 0) {
    if (found.type == hipMemoryTypeDevice)
      return (found.allocationFlags & hipDeviceMallocFinegrained) != 0;
    if (found.type == hipMemoryTypeHost && (found.allocationFlags & hipHostMallocNonCoherent) != 0)
      return false;
  }
  // Any other memory is fine-grained until it is advised otherwise.
  std::uint32_t coherency = hipMemRangeCoherencyModeFineGrain;
  const bool has_answer =
      hipMemRangeGetAttribute(&coherency, sizeof(coherency), hipMemRangeAttributeCoherencyMode,
                              array, sizeof(double)) == hipSuccess;
  if (!is_known || !has_answer) static_cast<void>(hipGetLastError());  // or Kokkos would find it
  return coherency != hipMemRangeCoherencyModeCoarseGrain;
}

#else

bool loses_atomic_adds(const void* /*array*/) {
  return false;
}

#endif

void refuse_fine_grained_memory(const char* argument) {
  throw InputError(std::string(argument) +
                   ": this GPU silently drops atomic adds to fine-grained memory; allocate with "
                   "hipMalloc or a Kokkos::View, or advise hipMemAdviseSetCoarseGrain");
}

}  // namespace halobench
