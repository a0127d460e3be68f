#pragma once

#include <functional>
#include <string>

#include "profile/events.hpp"

namespace halobench::bench {

/// Feeds Kokkos's events to a profiler while it exists. A tool that the user loaded gets them too.
/// There may be one at a time.
class Listener {
 public:
  explicit Listener(ProfileEvents& profiler);
  ~Listener();
  Listener(const Listener&) = delete;
  Listener& operator=(const Listener&) = delete;
};

/// Runs `work` in a Kokkos region.
void in_region(const std::string& name, const std::function<void()>& work);

}  // namespace halobench::bench
