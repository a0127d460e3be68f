#pragma once

#include <cstdint>

#include "halobench/platform/spaces.hpp"

namespace halobench::bench {

/// On the host's threads. Complete when it returns.
template <class Visit>
void for_each_on_host(std::int64_t count, const Visit& visit) {
  using Host = Kokkos::DefaultHostExecutionSpace;
  Kokkos::parallel_for("halobench::bench::make_input",
                       Kokkos::RangePolicy<Host, Kokkos::IndexType<int>>(0, count), visit);
  Host().fence("halobench::bench::make_input");
}

/// The array as the host can read it: itself on a CPU, else a copy. Fences.
template <class T>
auto on_host(const DeviceArray<T>& array) {
  Kokkos::fence("halobench::bench::on_host");
  return Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), array);
}

/// A device array, filled by `fill(T* values)` on the host.
template <class T, class Fill>
DeviceArray<T> fill_on_host(const std::string& label, std::int64_t size, Fill fill) {
  const DeviceArray<T> array = allocate<T>(ExecutionSpace(), label, size);
  const auto mirror = Kokkos::create_mirror_view(Kokkos::WithoutInitializing, array);
  fill(mirror.data());
  Kokkos::deep_copy(array, mirror);
  return array;
}

}  // namespace halobench::bench
