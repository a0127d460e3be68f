#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <string>
#include <utility>

#include "halobench/platform/spaces.hpp"

namespace halobench {

/// A device array that is kept between calls, and reallocated only to grow.
template <class T>
class Workspace {
 public:
  explicit Workspace(std::string label) : label_(std::move(label)) {}

  /// Room for `size` items; the contents may be lost. An array that grows takes a quarter more, as
  /// far as `limit` allows, so that a size which creeps up does not allocate on every call.
  T* reserve(const ExecutionSpace& space, std::int64_t size,
             std::int64_t limit = std::numeric_limits<std::int64_t>::max()) {
    if (size > static_cast<std::int64_t>(array_.size())) {
      space.fence("halobench::workspace::grow");
      const std::int64_t spare = array_.size() == 0 ? 0 : size / 4;
      array_ = {};  // first, so that both are never held
      array_ = allocate<T>(space, label_, std::max(size, std::min(size + spare, limit)));
    }
    return array_.data();
  }

  T* filled(const ExecutionSpace& space, std::int64_t size, T value) {
    Kokkos::deep_copy(space, DeviceArray<T>(reserve(space, size), size), value);
    return array_.data();
  }

  [[nodiscard]] T* data() const { return array_.data(); }
  [[nodiscard]] std::int64_t bytes() const { return bytes_of(array_); }

 private:
  std::string label_;
  DeviceArray<T> array_;
};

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
