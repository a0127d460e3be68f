#pragma once

#include <cstdint>

#include "halobench/platform/spaces.hpp"

namespace halobench::bench {

using HostRange =
    Kokkos::RangePolicy<Kokkos::DefaultHostExecutionSpace, Kokkos::IndexType<std::int64_t>>;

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
