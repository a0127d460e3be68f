#include "halobench/memory/pool.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cstring>
#include <random>
#include <vector>

#include "../kernels/space.hpp"
#include "halobench/input_error.hpp"

namespace halobench::test {
namespace {

/// Counts what is really allocated.
struct CountingHeap final : Heap {
  CountingHeap() : Heap(test_space()) {}

  std::byte* allocate(Place place, std::int64_t bytes) override {
    held += bytes;
    return Heap::allocate(place, bytes);
  }
  void free(Place place, std::byte* data, std::int64_t bytes) override {
    held -= bytes;
    Heap::free(place, data, bytes);
  }

  std::int64_t held = 0;
};

void churn(CountingHeap& heap, int seed) {
  std::mt19937 engine(seed);
  Pool pool(heap, Place::host, true);
  std::vector<Pool::Block> blocks(1 + seed % 7);
  std::int64_t peak = 0;
  for (int step = 0; step < 200; ++step) {
    const std::size_t slot = engine() % blocks.size();
    Pool::Block& block = blocks[slot];
    ASSERT_EQ(std::count(block.data(), block.data() + block.bytes(), static_cast<std::byte>(slot)),
              block.bytes());
    block = {};
    block = pool.take(static_cast<std::int64_t>(256 + engine() % (1 << engine() % 18)));
    std::memset(block.data(), static_cast<int>(slot), block.bytes());
    std::int64_t in_use = 0;
    for (const Pool::Block& one : blocks) in_use += one.bytes();
    peak = std::max(peak, in_use);
    ASSERT_LE(heap.held, peak + peak / 2) << "seed " << seed << ", step " << step;
  }
}

TEST(Pool, NeverHoldsOverOneAndAHalfTimesItsPeakNorSharesAnArray) {
  CountingHeap heap;
  for (int seed = 0; seed < 40; ++seed) churn(heap, seed);
  EXPECT_EQ(heap.held, 0);
}

TEST(Heap, RefusesManagedMemoryPastItsLimitOrWhenItIsOff) {
  Heap heap(test_space(), 1000);
  Pool pool(heap, Place::managed, false);
  EXPECT_THROW(pool.take(1001), InputError);
  if (!has_managed_memory()) {
    EXPECT_THROW(pool.take(600), InputError);
    return;
  }
  Pool::Block first = pool.take(600);
  EXPECT_THROW(pool.take(600), InputError);
  first = {};
  EXPECT_NE(pool.take(600).data(), nullptr);
}

}  // namespace
}  // namespace halobench::test
