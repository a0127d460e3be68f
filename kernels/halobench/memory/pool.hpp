#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "halobench/memory/heap.hpp"

namespace halobench {

/// Allocates arrays in one kind of memory. If it keeps freed ones, it never holds more than 1.5
/// times the most that has been in use at once, with each request counted as at least
/// `least_bytes`.
class Pool {
 public:
  static constexpr std::int64_t least_bytes = 256;

  /// An array, which goes back to its pool when this goes. The pool must outlive it.
  class Block {
   public:
    Block() = default;
    Block(Block&& other) noexcept { swap(other); }
    Block& operator=(Block other) noexcept {
      swap(other);
      return *this;
    }
    ~Block() {
      if (pool_ != nullptr) pool_->give_back(*this);
    }

    [[nodiscard]] std::byte* data() const { return data_; }
    /// The size that was asked for, which may be below the array's.
    [[nodiscard]] std::int64_t bytes() const { return bytes_; }

   private:
    friend class Pool;
    void swap(Block& other) noexcept;

    Pool* pool_ = nullptr;
    std::byte* data_ = nullptr;
    std::int64_t bytes_ = 0;
    std::int64_t capacity_ = 0;
  };

  Pool(Heap& heap, Place place, bool keeps_freed)
      : heap_(heap), place_(place), keeps_freed_(keeps_freed) {}
  ~Pool();
  Pool(const Pool&) = delete;
  Pool& operator=(const Pool&) = delete;

  /// Not initialized. Zero bytes take no memory.
  Block take(std::int64_t bytes);

  [[nodiscard]] std::int64_t held_bytes() const { return held_; }
  [[nodiscard]] std::int64_t peak_bytes_in_use() const { return peak_in_use_; }

 private:
  struct Spare {
    std::byte* data;
    std::int64_t capacity;
  };

  Spare reuse_or_allocate(std::int64_t bytes);
  void give_back(const Block& block);
  void release(const Spare& spare);

  Heap& heap_;
  Place place_;
  bool keeps_freed_;
  std::vector<Spare> spares_;  ///< the longest unused first
  std::int64_t held_ = 0;
  std::int64_t in_use_ = 0;  ///< as asked for
  std::int64_t excess_ = 0;  ///< what the arrays in use have beyond that
  std::int64_t peak_in_use_ = 0;
};

}  // namespace halobench
