#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>

#include "halobench/memory/vector_space.hpp"

namespace halobench {

/// The elements from `first` to before `end`.
struct Interval {
  std::int64_t first = 0;
  std::int64_t end = 0;

  [[nodiscard]] bool empty() const { return end <= first; }
  [[nodiscard]] Interval within(const Interval& other) const {
    return {std::max(first, other.first), std::min(end, other.end)};
  }
  [[nodiscard]] Interval hull(const Interval& other) const {
    if (empty() || other.empty()) return empty() ? other : *this;
    return {std::min(first, other.first), std::max(end, other.end)};
  }
};

/// The bytes of a Vector. It holds the storage of every design, and decides what to copy and when.
class Buffer {
 public:
  enum class Use : std::uint8_t { read, update, replace };

  Buffer(VectorSpace& space, int element_bytes, std::int64_t size);

  [[nodiscard]] std::int64_t size() const { return size_; }
  [[nodiscard]] bool is_current_on_host() const { return stale_[0].empty(); }

  /// Makes `part` ready for that use on `side`, and returns the address of element 0 there.
  std::byte* access(Side side, Use use, Interval part);
  void shrink(std::int64_t size);
  void reserve(std::int64_t capacity);
  void edit(std::span<const int> indices, const std::function<void(int, std::byte*)>& change);

  /// Where the host is to write one more element.
  std::byte* append() {
    constexpr std::int64_t first_capacity = 128;
    if (size_ >= append_capacity_) reopen(std::max(2 * size_, first_capacity));
    return append_to_ + element_bytes_ * size_++;
  }

 private:
  [[nodiscard]] const VectorDesign& design() const { return space_->design(); }
  [[nodiscard]] Interval all() const { return {0, size_}; }
  Pool::Block& block(Side side) { return blocks_[static_cast<int>(side)]; }
  Interval& stale(Side side) { return stale_[static_cast<int>(side)]; }
  [[nodiscard]] Side appends_to() const {
    return design().mirror || design().stages_appends ? Side::host : Side::device;
  }

  Pool::Block allocate(Side side, std::int64_t capacity);
  /// Gives `side`'s array this capacity, and keeps its elements.
  void reallocate(Side side, std::int64_t capacity);
  void copy_to(Side side, Interval part);
  std::byte* access_mirrored(Side side, Use use, Interval part);
  std::byte* access_shared(Side side);
  void close_appends();
  /// Readies the vector for appends, with `capacity` if it is full.
  void reopen(std::int64_t capacity);
  void edit_on_device(std::span<const int> indices,
                      const std::function<void(int, std::byte*)>& change);

  VectorSpace* space_;
  std::int64_t element_bytes_;
  std::int64_t size_;
  /// An array for each side. Without a mirror, both sides use the device's, and the host's only
  /// holds appended elements.
  std::array<Pool::Block, 2> blocks_;
  /// For each side, the elements that are newer on the other. The two intervals never overlap.
  std::array<Interval, 2> stale_{};
  Side last_side_ = Side::host;
  /// While `append_capacity_` is above 0, the elements from `appended_from_` on are new.
  std::byte* append_to_ = nullptr;
  std::int64_t append_capacity_ = 0;
  std::int64_t appended_from_ = 0;
};

}  // namespace halobench
