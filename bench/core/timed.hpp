#pragma once

#include <cstdint>
#include <limits>

namespace halobench::bench {

/// Work that can be called again and again. Every member is collective.
class Timed {
 public:
  static constexpr std::int64_t unlimited = std::numeric_limits<std::int64_t>::max();

  virtual ~Timed() = default;

  /// Loads fresh data, and returns how many calls it will stay finite for, alike on all ranks.
  virtual std::int64_t reset() { return unlimited; }
  virtual void call() = 0;
  virtual void fence() = 0;
};

}  // namespace halobench::bench
