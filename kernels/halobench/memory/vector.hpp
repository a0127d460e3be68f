#pragma once

#include <span>
#include <type_traits>

#include "halobench/memory/buffer.hpp"

namespace halobench {

/// An array that the host and the device both use, in the design of its VectorSpace. Say which side
/// needs which part for what, and the design moves what it must. Each accessor returns element 0.
/// The pointer is good until the other side uses the vector, or its size or capacity changes.
template <class T>
class Vector {
  static_assert(std::is_trivially_copyable_v<T>);

 public:
  /// The elements are undefined, unless the design fills.
  explicit Vector(VectorSpace& space, std::int64_t size = 0) : buffer_(space, sizeof(T), size) {}

  [[nodiscard]] std::int64_t size() const { return buffer_.size(); }
  [[nodiscard]] bool is_current_on_host() const { return buffer_.is_current_on_host(); }

  const T* read(Side side, Interval part) { return access(side, Buffer::Use::read, part); }
  const T* read(Side side) { return read(side, {0, size()}); }
  T* update(Side side, Interval part) { return access(side, Buffer::Use::update, part); }
  T* update(Side side) { return update(side, {0, size()}); }
  /// For writing without reading. Elements that are not written become undefined.
  T* replace(Side side) { return access(side, Buffer::Use::replace, {0, size()}); }

  /// One element, on the host.
  T get(std::int64_t index) { return read(Side::host, {index, index + 1})[index]; }

  /// Calls `change(index, element)` on the host, for indices that rise.
  template <class Change>
  void edit(std::span<const int> indices, Change change) {
    static_assert(sizeof(T) % sizeof(std::uint32_t) == 0);
    buffer_.edit(indices, [&](int index, std::byte* element) {
      change(index, *reinterpret_cast<T*>(element));
    });
  }

  /// Below half the size, this reallocates.
  void shrink(std::int64_t size) { buffer_.shrink(size); }
  void reserve(std::int64_t capacity) { buffer_.reserve(capacity); }
  void push_back(const T& value) { *reinterpret_cast<T*>(buffer_.append()) = value; }

 private:
  T* access(Side side, Buffer::Use use, Interval part) {
    return reinterpret_cast<T*>(buffer_.access(side, use, part));
  }

  Buffer buffer_;
};

}  // namespace halobench
