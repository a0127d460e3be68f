#include "halobench/platform/vendor_memory.hpp"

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
                            : cudaMemLocation{cudaMemLocationTypeDevice, Kokkos::device_id()};
#else
  return side == Side::host ? HALOBENCH_GPU(CpuDeviceId) : Kokkos::device_id();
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

void prefetch_managed(const ExecutionSpace& /*space*/, const void* /*managed*/,
                      std::int64_t /*bytes*/, Side /*to*/) {}

#endif

}  // namespace halobench
