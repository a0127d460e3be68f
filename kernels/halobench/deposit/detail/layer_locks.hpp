#pragma once

#include <array>
#include <atomic>
#include <thread>

namespace halobench::detail {

/// Lets one CPU thread at a time add to a layer of a grid: a row of a slice, or a plane of a box.
/// Layers share a lock only with their neighbours, so threads that work far apart never pass one
/// back and forth.
class LayerLocks {
 public:
  explicit LayerLocks(int layers) : locks_per_layer_(static_cast<double>(count) / layers) {}

  /// Takes them in rising order, so that threads cannot deadlock.
  void lock(int first, int last) {
    for (int at = lock_of(first); at <= lock_of(last); ++at) {
      while (locks_[at].is_taken.test_and_set(std::memory_order_acquire)) std::this_thread::yield();
    }
  }
  void unlock(int first, int last) {
    for (int at = lock_of(first); at <= lock_of(last); ++at) {
      locks_[at].is_taken.clear(std::memory_order_release);
    }
  }
  void lock(int layer) { lock(layer, layer); }
  void unlock(int layer) { unlock(layer, layer); }

 private:
  static constexpr int count = 512;
  struct alignas(64) Lock {
    std::atomic_flag is_taken;
  };

  [[nodiscard]] int lock_of(int layer) const { return static_cast<int>(layer * locks_per_layer_); }

  std::array<Lock, count> locks_;
  double locks_per_layer_;
};

}  // namespace halobench::detail
