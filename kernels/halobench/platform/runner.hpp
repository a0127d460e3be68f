#pragma once

#include <cstdint>

#include "halobench/platform/launch.hpp"

namespace halobench {

enum class Side : std::uint8_t { host, device };

/// What runs a step. In a CPU build, the device is the host's threads.
enum class Runner : std::uint8_t { serial, host_threads, device };

/// Runs one functor in any of the three ways. On the device, `for_each` and `scan` are complete
/// only once `space` is fenced; everything else is when it returns.
struct Step {
  ExecutionSpace space;
  Runner runner = Runner::device;

  [[nodiscard]] Side side() const { return runner == Runner::device ? Side::device : Side::host; }

  /// How many calls of a functor run at once.
  [[nodiscard]] int threads() const {
    if (runner == Runner::serial) return 1;
    return is_on_host_space() ? Kokkos::DefaultHostExecutionSpace().concurrency()
                              : space.concurrency();
  }

  template <class Functor>
  void for_each(const char* label, int count, const Functor& functor) const {
    if (runner == Runner::serial) {
      for (int at = 0; at < count; ++at) functor(at);
    } else {
      with_range(count, [&](const auto& range) { Kokkos::parallel_for(label, range, functor); });
    }
  }

  /// `functor(at, sum, is_final)`, as for Kokkos::parallel_scan.
  template <class T, class Functor>
  void scan(const char* label, int count, const Functor& functor) const {
    if (threads() == 1) {
      T sum{};
      for (int at = 0; at < count; ++at) functor(at, sum, true);
    } else {
      with_range(count, [&](const auto& range) { Kokkos::parallel_scan(label, range, functor); });
    }
  }

  /// `functor(at, sum)`, as for Kokkos::parallel_reduce.
  template <class T, class Functor>
  [[nodiscard]] T sum(const char* label, int count, const Functor& functor) const {
    T total{};
    if (runner == Runner::serial) {
      for (int at = 0; at < count; ++at) functor(at, total);
    } else {
      with_range(count,
                 [&](const auto& range) { Kokkos::parallel_reduce(label, range, functor, total); });
    }
    return total;
  }

 private:
  [[nodiscard]] bool is_on_host_space() const { return on_gpu && runner == Runner::host_threads; }

  template <class Launch>
  void with_range(int count, Launch launch) const {
    if constexpr (on_gpu) {
      if (is_on_host_space()) {
        const Kokkos::DefaultHostExecutionSpace host;
        launch(Kokkos::RangePolicy<Kokkos::DefaultHostExecutionSpace, Kokkos::IndexType<int>>(
            host, 0, count));
        host.fence("halobench::step::host");
        return;
      }
    }
    launch(Range(space, 0, count));
  }
};

}  // namespace halobench
