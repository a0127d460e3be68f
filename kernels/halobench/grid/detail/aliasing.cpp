#include "halobench/grid/detail/aliasing.hpp"

#include <algorithm>
#include <span>

#include "halobench/input_error.hpp"

namespace halobench::detail {
namespace {

std::int64_t end_of(const StoredValues& box) {
  return box.storage.offset_of(box.storage.points.hi, box.components - 1) + 1;
}

/// Marks each value in a bitmap of the offsets up to `end`. The first box must start lowest.
void require_separate_values(std::span<const StoredValues> boxes, std::int64_t end) {
  const std::int64_t begin = boxes.front().storage.offset;
  std::vector<bool> is_taken(end - begin);
  for (const StoredValues& box : boxes) {
    const BoxStorage& storage = box.storage;
    const int width = storage.points.extent()[0];
    for (int component = 0; component < box.components; ++component) {
      for_each_tile(storage.points, storage.points.lo, {width, 1, 1}, [&](const Box& row) {
        std::int64_t at = storage.offset_of(row.lo, component) - begin;
        for (int i = 0; i < width; ++i, at += storage.column_stride) {
          if (is_taken[at]) {
            throw InputError("boxes: the points " + to_string(storage.points) +
                             " overlap another box in memory; give each its own, ghosts included");
          }
          is_taken[at] = true;
        }
      });
    }
  }
}

}  // namespace

void require_separate_memory(std::vector<StoredValues> boxes) {
  std::ranges::sort(boxes, {}, [](const StoredValues& box) { return box.storage.offset; });
  for (auto first = boxes.begin(); first != boxes.end();) {
    std::int64_t end = end_of(*first);
    auto last = first + 1;
    for (; last != boxes.end() && last->storage.offset < end; ++last)
      end = std::max(end, end_of(*last));
    if (last - first > 1) require_separate_values({first, last}, end);
    first = last;
  }
}

}  // namespace halobench::detail
