#pragma once

#include <cstddef>
#include <cstdint>

#include "halobench/platform/runner.hpp"

namespace halobench {

/// Orders the indices 0 to `count` - 1 by key, and equal keys by index. All arrays lie where the
/// step runs.
struct StableSort {
  Step step;
  int count = 0;
  /// Larger keys count as this one.
  std::uint32_t last_key = UINT32_MAX;
  /// For a step on the device. The host's threads always take the CPU's.
  Schedule schedule = native_schedule;

  [[nodiscard]] std::int64_t scratch_bytes() const;

  /// `starts`, if given, gets the place of the first index of each key up to `last_key`.
  void run(const std::uint32_t* keys, int* order, int* starts, std::byte* scratch) const;
};

}  // namespace halobench
