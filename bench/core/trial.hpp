#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "core/value.hpp"
#include "halobench/phase_observer.hpp"

// What a suite gives the harness for one variant. All ranks call each function together.
// Keep mpi.h out of here: an AMReX built without MPI declares MPI's names itself.
namespace halobench::bench {

inline constexpr std::int64_t unlimited_calls = std::numeric_limits<std::int64_t>::max();

/// Waits for all work of all Kokkos instances.
void fence_device();

/// The fence of work that is complete when its call returns.
inline void no_fence() {}

/// Work that can be called again and again.
struct Timed {
  std::function<void()> call;
  std::function<void()> fence = fence_device;
  /// Loads fresh data, and returns how many calls it will stay finite for, alike on all ranks.
  std::function<std::int64_t()> reset = [] { return unlimited_calls; };
};

/// What a check found on one rank.
struct Verdict {
  std::uint64_t digest = 0;  ///< of the output; the ranks' are added
  std::string fault{};       ///< empty if the output is right; one rank's fault fails all
  /// The least that a call must read and write; the ranks' are added.
  std::optional<double> useful_bytes{};
  // Of the rest, the record takes rank 0's.
  Values figures{};
  std::string finding{};  ///< how the output differs from the definition, where that is no fault
  std::vector<std::string> notes{};  ///< sentences for under the table
  std::string peer{};                ///< the name and version of another library
};

/// A step of a call that is also timed alone, as the figure `NAME_seconds`.
struct Part {
  std::string name;
  Timed work;
};

using PhasedCall = std::function<void(const PhaseObserver&)>;

/// One variant of one case, set up. Its functions own its data.
struct Trial {
  Timed work;
  /// Makes a call on known data, and compares the output with an independent reference.
  std::function<Verdict()> check;
  /// How often to check. The record then counts the `distinct_results`, and has the last verdict.
  std::optional<int> repeats{};
  /// Whether the timed calls left the data sound. Without it, `check` is called again.
  std::function<bool()> is_data_sound{};
  /// Further figures for the record of a timed variant.
  std::function<Values()> figures{};
  std::vector<Part> parts{};
  /// A call that reports its phases, each of which is then timed as the figure `PHASE_seconds`.
  PhasedCall phased_call{};
  /// Seconds for all timed calls, where they may be very slow.
  std::optional<double> time_limit{};
};

/// A peer cannot run. Throw it on all ranks alike, so that they can skip the peer and go on.
struct PeerError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

}  // namespace halobench::bench
