#pragma once

#include <chrono>
#include <cstdint>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <thread>
#include <unordered_map>
#include <vector>

#include "core/json.hpp"
#include "core/ranks.hpp"
#include "profile/events.hpp"
#include "results/profile.hpp"

namespace halobench::bench {

/// Adds up one process's events by name.
class Profiler final : public ProfileEvents {
 public:
  using Clock = std::chrono::steady_clock;

  /// Keeps up to `trace_capacity` events for a trace, whose times count from `origin`.
  explicit Profiler(std::size_t trace_capacity = 0, Clock::time_point origin = Clock::now());

  void begin(const std::string& name, Scope scope) override;
  void end() override;
  void create_section(const std::string& name, std::uint32_t number) override;
  void start_section(std::uint32_t number) override;
  void stop_section(std::uint32_t number) override;
  void allocate(const std::string& space, const void* address, std::uint64_t bytes) override;
  void deallocate(const void* address) override;

  /// Ends all that is still open.
  void finish();
  /// While paused, memory is counted but time is not.
  void set_paused(bool is_paused);

  /// This process's totals, for `merge_profiles`.
  [[nodiscard]] Json totals();

  struct Event {
    const std::string* name;
    int thread;
    double start;  ///< seconds
    double seconds;
  };
  [[nodiscard]] const std::vector<Event>& events() const { return events_; }

 private:
  struct Times {
    std::int64_t calls = 0;
    double exclusive = 0;
    double inclusive = 0;
  };
  struct Frame {
    std::pair<const std::string, Times>* entry;
    Scope scope;
    double start;
    double in_children = 0;
  };
  struct Section {
    std::pair<const std::string, Times>* entry;
    std::optional<double> start{};
  };
  struct Thread {
    int number;
    std::vector<Frame> frames{};
  };
  struct Memory {
    std::int64_t allocations = 0;
    std::int64_t frees = 0;
    double bytes = 0;
    double peak = 0;
    double byte_seconds = 0;
    double last_change = 0;

    void change(double by, double now);
  };

  [[nodiscard]] double now() const;
  Thread& own_thread();
  void close(Thread& thread, double now);

  std::mutex mutex_;
  std::size_t trace_capacity_;
  Clock::time_point origin_;
  double start_;
  double paused_seconds_ = 0;
  bool is_paused_ = false;
  std::unordered_map<std::string, Times> times_;
  std::unordered_map<std::uint32_t, Section> sections_;
  std::map<std::thread::id, Thread> threads_;
  std::map<std::pair<std::string, std::string>, Memory> memory_;  // by space and region
  std::unordered_map<const void*, std::pair<Memory*, double>> live_;
  std::vector<Event> events_;
};

/// Merges the ranks' profiles. Only the root gets the result. Collective.
Profile merge_profiles(Profiler& profiler, const Ranks& ranks);

}  // namespace halobench::bench
