#pragma once

#include <cstdint>

#include "halobench/platform/spaces.hpp"

namespace halobench {

/// The host's stand-in for a device array: pinned memory that is kept between calls, or on a CPU
/// the array itself. Copies are complete once `space` is fenced.
template <class T>
class HostCopy {
 public:
  /// Where the host is to write what `send` will put in `array`.
  T* for_writing(T* array, std::int64_t size) { return on_gpu ? pinned(size).data() : array; }

  const T* fetch(const ExecutionSpace& space, const T* array, std::int64_t size) {
    if (!on_gpu) return array;
    Kokkos::deep_copy(space, pinned(size), DeviceArray<const T>(array, size));
    return array_.data();
  }

  void send(const ExecutionSpace& space, T* array, std::int64_t size) {
    if (on_gpu) Kokkos::deep_copy(space, DeviceArray<T>(array, size), pinned(size));
  }

 private:
  using Pinned = Kokkos::View<T*, Kokkos::SharedHostPinnedSpace>;

  Pinned pinned(std::int64_t size) {
    if (size > static_cast<std::int64_t>(array_.size())) {
      array_ = {};
      array_ =
          Pinned(Kokkos::view_alloc(Kokkos::WithoutInitializing, "halobench::host_copy"), size);
    }
    return Pinned(array_.data(), size);
  }

  Pinned array_;
};

}  // namespace halobench
