#pragma once

#include <cstdint>
#include <functional>
#include <string>

namespace halobench::bench {

enum class Scope : std::uint8_t { region, kernel };

/// What a profiler is told. The caller fences before `end`, so that device time lands where it was
/// launched. Any thread may call; each nests its own regions.
class ProfileEvents {
 public:
  virtual ~ProfileEvents() = default;

  virtual void begin(const std::string& name, Scope scope) = 0;
  /// Ends this thread's innermost region or kernel, if there is one.
  virtual void end() = 0;
  /// A section is timed by its number. It need not nest, so its time is only inclusive.
  virtual void create_section(const std::string& name, std::uint32_t number) = 0;
  virtual void start_section(std::uint32_t number) = 0;
  virtual void stop_section(std::uint32_t number) = 0;
  /// `space` is Kokkos's name for it. Memory belongs to the region that allocated it.
  virtual void allocate(const std::string& space, const void* address, std::uint64_t bytes) = 0;
  virtual void deallocate(const void* address) = 0;
};

inline std::string copy_name(const std::string& to, const std::string& from) {
  return "Kokkos::deep_copy " + from + " to " + to;
}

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
