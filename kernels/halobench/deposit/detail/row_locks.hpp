#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <thread>

namespace halobench::detail {

/// Lets one CPU thread at a time add to a row of a grid. Rows share a lock only with their
/// neighbours, so threads that work far apart never pass one back and forth.
class RowLocks {
 public:
  explicit RowLocks(int rows) : locks_per_row_(static_cast<double>(count) / rows) {}

  void lock(int row) {
    while (flag_of(row).test_and_set(std::memory_order_acquire)) std::this_thread::yield();
  }
  void unlock(int row) { flag_of(row).clear(std::memory_order_release); }

 private:
  static constexpr int count = 512;
  struct alignas(64) Lock {
    std::atomic_flag is_taken;
  };

  std::atomic_flag& flag_of(int row) {
    return locks_[static_cast<int>(row * locks_per_row_)].is_taken;
  }

  std::array<Lock, count> locks_;
  double locks_per_row_;
};

}  // namespace halobench::detail
