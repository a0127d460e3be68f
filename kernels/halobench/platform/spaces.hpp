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

/// Asks Linux for huge pages. If it declines, the pages stay small.
void advise_huge_pages(void* data, std::size_t bytes);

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

void set_to_zero(const ExecutionSpace& space, const DeviceArray<double>& array);

DeviceArray<double> allocate_zeros(const ExecutionSpace& space, const std::string& label,
                                   std::size_t size);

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
