#pragma once

#include <cstddef>
#include <string>

#include "core/ranks.hpp"
#include "profile/profiler.hpp"

namespace halobench::bench {

/// The events of successive profiles, in Chrome's trace format, with a track for each rank.
class Trace {
 public:
  /// Its clock starts at a barrier. Collective.
  explicit Trace(const Ranks& ranks);

  [[nodiscard]] Profiler::Clock::time_point origin() const { return origin_; }
  /// How many more events this rank may add.
  [[nodiscard]] std::size_t room() const { return room_; }
  void add(const Profiler& profiler);

  /// The whole file, on the root. Collective.
  [[nodiscard]] std::string text() const;

 private:
  const Ranks& ranks_;
  Profiler::Clock::time_point origin_;
  std::size_t room_;
  std::string events_;
};

}  // namespace halobench::bench
