#include "halobench/memory/pool.hpp"

#include <algorithm>
#include <utility>

namespace halobench {
namespace {

std::int64_t counted(std::int64_t bytes) {
  return std::max(bytes, Pool::least_bytes);
}

}  // namespace

void Pool::Block::swap(Block& other) noexcept {
  std::swap(pool_, other.pool_);
  std::swap(data_, other.data_);
  std::swap(bytes_, other.bytes_);
  std::swap(capacity_, other.capacity_);
}

Pool::~Pool() {
  for (const Spare& spare : spares_) release(spare);
}

Pool::Block Pool::take(std::int64_t bytes) {
  Block block;
  if (bytes == 0) return block;
  const Spare array = reuse_or_allocate(counted(bytes));
  in_use_ += counted(bytes);
  excess_ += array.capacity - counted(bytes);
  peak_in_use_ = std::max(peak_in_use_, in_use_);
  block.pool_ = this;
  block.data_ = array.data;
  block.bytes_ = bytes;
  block.capacity_ = array.capacity;
  return block;
}

// Together, the arrays in use may exceed their requests by at most half the peak. Freeing the spare
// arrays then always brings the pool within its bound.
Pool::Spare Pool::reuse_or_allocate(std::int64_t bytes) {
  const std::int64_t peak = std::max(peak_in_use_, in_use_ + bytes);
  const std::int64_t bound = peak + peak / 2;
  const std::int64_t excess_allowed = keeps_freed_ ? peak / 2 - excess_ : 0;
  // Allocates a little more, so that the next request of about this size fits too.
  const std::int64_t capacity = bytes + std::min(bytes / 64, excess_allowed);

  const auto best = std::ranges::min_element(spares_, {}, [&](const Spare& spare) {
    return std::pair(spare.capacity < bytes, spare.capacity);
  });
  if (best != spares_.end() && best->capacity >= bytes) {
    const std::int64_t excess = best->capacity - bytes;
    // If the bound leaves room, a new array is best. Otherwise an oversized spare is better than
    // freeing one.
    if (excess <= excess_allowed && (excess <= bytes / 2 || held_ + capacity > bound)) {
      const Spare spare = *best;
      spares_.erase(best);
      return spare;
    }
  }
  while (held_ + capacity > bound && !spares_.empty()) {
    release(spares_.front());
    spares_.erase(spares_.begin());
  }
  const Spare spare{heap_.allocate(place_, capacity), capacity};
  held_ += capacity;
  return spare;
}

void Pool::give_back(const Block& block) {
  in_use_ -= counted(block.bytes_);
  excess_ -= block.capacity_ - counted(block.bytes_);
  if (keeps_freed_) {
    spares_.push_back({block.data_, block.capacity_});
  } else {
    release({block.data_, block.capacity_});
  }
}

void Pool::release(const Spare& spare) {
  heap_.free(place_, spare.data, spare.capacity);
  held_ -= spare.capacity;
}

}  // namespace halobench
