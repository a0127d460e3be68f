#pragma once

#include <Kokkos_Core.hpp>
#include <cstddef>
#include <cstdint>
#include <string>
#include <type_traits>
#include <vector>

namespace halobench {

using ExecutionSpace = Kokkos::DefaultExecutionSpace;

inline constexpr bool on_gpu = !std::is_same_v<ExecutionSpace::memory_space, Kokkos::HostSpace>;

#ifdef KOKKOS_ENABLE_CUDA
inline constexpr bool on_cuda = true;
/// Plain device memory, even where Kokkos was built to default to managed memory.
using MemorySpace = Kokkos::CudaSpace;
#else
inline constexpr bool on_cuda = false;
using MemorySpace = ExecutionSpace::memory_space;
#endif

template <class T>
using DeviceArray = Kokkos::View<T*, MemorySpace>;

inline constexpr std::int64_t huge_page_bytes = std::int64_t{2} << 20;

/// Asks Linux for huge pages. If it declines, the pages stay small.
void advise_huge_pages(void* data, std::size_t bytes);
/// The same for memory in use, at once. Linux 6.1 and newer do this for shared memory too, for
/// which most systems ignore the advice.
void collapse_into_huge_pages(void* data, std::size_t bytes);

/// Not initialized. On a CPU the array is put on huge pages: strided rows otherwise miss the TLB.
template <class T>
DeviceArray<T> allocate(const ExecutionSpace& space, const std::string& label, std::size_t size) {
  const DeviceArray<T> array(Kokkos::view_alloc(space, Kokkos::WithoutInitializing, label), size);
  if (!on_gpu) advise_huge_pages(array.data(), size * sizeof(T));
  return array;
}

template <class T>
std::int64_t bytes_of(const DeviceArray<T>& array) {
  return static_cast<std::int64_t>(array.size() * sizeof(T));
}

/// `bytes` must be a multiple of 4.
void set_to_zero(const ExecutionSpace& space, void* data, std::size_t bytes);

template <class T>
void set_to_zero(const ExecutionSpace& space, const DeviceArray<T>& array) {
  set_to_zero(space, array.data(), array.size() * sizeof(T));
}

template <class T = double>
DeviceArray<T> allocate_zeros(const ExecutionSpace& space, const std::string& label,
                              std::size_t size) {
  const DeviceArray<T> array = allocate<T>(space, label, size);
  set_to_zero(space, array);
  return array;
}

/// Fences `space`, so `items` may go when it returns.
template <class T>
DeviceArray<T> upload(const ExecutionSpace& space, const std::string& label,
                      const std::vector<T>& items) {
  const DeviceArray<T> array = allocate<T>(space, label, items.size());
  Kokkos::deep_copy(space, array,
                    Kokkos::View<const T*, Kokkos::HostSpace>(items.data(), items.size()));
  space.fence("halobench::upload");
  return array;
}

}  // namespace halobench
