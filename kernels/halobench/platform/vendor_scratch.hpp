#pragma once

#include <cstdint>
#include <type_traits>

#include "halobench/platform/launch.hpp"

// Atomics on a team's scratch memory, which only that team sees. Kokkos's own take any address and
// are ordered for the whole device, so they first test where the address lies.
namespace halobench {

#if defined(__HIP_DEVICE_COMPILE__)
template <class T>
KOKKOS_FORCEINLINE_FUNCTION auto* in_local_memory(T* place) {
  return (__attribute__((address_space(3))) T*)place;
}
#elif defined(__SYCL_DEVICE_ONLY__)
template <class T>
using LocalAtomic = sycl::atomic_ref<T, sycl::memory_order::relaxed, sycl::memory_scope::work_group,
                                     sycl::access::address_space::local_space>;
#endif

/// For `double` and `std::uint64_t`.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION void scratch_atomic_add(T* sum, T value) {
#if defined(__CUDA_ARCH__)
  using Native = std::conditional_t<std::is_integral_v<T>, unsigned long long, T>;
  __builtin_assume(__isShared(sum));
  atomicAdd(reinterpret_cast<Native*>(sum), static_cast<Native>(value));
#elif defined(__HIP_DEVICE_COMPILE__)
  __hip_atomic_fetch_add(in_local_memory(sum), value, __ATOMIC_RELAXED,
                         __HIP_MEMORY_SCOPE_WORKGROUP);
#elif defined(__SYCL_DEVICE_ONLY__)
  LocalAtomic<T>(*sum).fetch_add(value);
#else
  Kokkos::atomic_add(sum, value);
#endif
}

KOKKOS_FORCEINLINE_FUNCTION int scratch_atomic_exchange(int* place, int value) {
#if defined(__CUDA_ARCH__)
  __builtin_assume(__isShared(place));
  return atomicExch(place, value);
#elif defined(__HIP_DEVICE_COMPILE__)
  return __hip_atomic_exchange(in_local_memory(place), value, __ATOMIC_RELAXED,
                               __HIP_MEMORY_SCOPE_WORKGROUP);
#elif defined(__SYCL_DEVICE_ONLY__)
  return LocalAtomic<int>(*place).exchange(value);
#else
  return Kokkos::atomic_exchange(place, value);
#endif
}

}  // namespace halobench
