#pragma once

#include <Kokkos_Core.hpp>
#include <algorithm>
#include <cstdint>
#include <optional>

#include "halobench/platform/spaces.hpp"
#include "halobench/platform/tuning.hpp"

// Before a loop whose count is a small constant, where indices must become constants.
#if defined(__CUDA_ARCH__) || defined(__clang__)
#define HALOBENCH_UNROLL _Pragma("unroll")
#elif defined(__CUDACC__)
#define HALOBENCH_UNROLL
#else
#define HALOBENCH_UNROLL _Pragma("GCC unroll 16")
#endif

// Before a loop whose passes touch nothing that another writes.
#if defined(__CUDACC__) || defined(__HIPCC__) || defined(SYCL_LANGUAGE_VERSION)
#define HALOBENCH_INDEPENDENT
#elif defined(__clang__)
#define HALOBENCH_INDEPENDENT _Pragma("clang loop vectorize(assume_safety)")
#else
#define HALOBENCH_INDEPENDENT _Pragma("GCC ivdep")
#endif

namespace halobench {

inline constexpr Schedule native_schedule = on_gpu ? Schedule::gpu : Schedule::cpu;

/// The schedule that an option asks for, or else the device's own. Throws InputError.
inline Schedule choose_schedule(std::optional<Schedule> wanted) {
  if (on_gpu && wanted == Schedule::cpu)
    throw InputError("schedule: a GPU cannot run the CPU's; leave it out");
  return wanted.value_or(native_schedule);
}

/// Calls `use.template operator()<schedule>()`. A GPU build compiles only its own.
template <class Use>
void with_schedule([[maybe_unused]] Schedule schedule, Use use) {
  if constexpr (!on_gpu) {
    if (schedule == Schedule::cpu) return use.template operator()<Schedule::cpu>();
  }
  use.template operator()<Schedule::gpu>();
}

using Range = Kokkos::RangePolicy<ExecutionSpace, Kokkos::IndexType<int>>;
using LongRange = Kokkos::RangePolicy<ExecutionSpace, Kokkos::IndexType<std::int64_t>>;
/// For uneven items on a CPU: a thread that runs out takes some of another's.
using BalancedRange =
    Kokkos::RangePolicy<ExecutionSpace, Kokkos::IndexType<int>, Kokkos::Schedule<Kokkos::Dynamic>>;
using Teams = Kokkos::TeamPolicy<ExecutionSpace>;
using Team = Teams::member_type;

/// On a CPU, asks for the line `ahead` bytes past `place`, which need not exist.
KOKKOS_FORCEINLINE_FUNCTION void prefetch([[maybe_unused]] const void* place,
                                          [[maybe_unused]] std::int64_t ahead = 0) {
#if !defined(__CUDA_ARCH__) && !defined(__HIP_DEVICE_COMPILE__) && !defined(__SYCL_DEVICE_ONLY__)
  const std::uintptr_t address = reinterpret_cast<std::uintptr_t>(place) + ahead;
  // NOLINTNEXTLINE(performance-no-int-to-ptr): pointer arithmetic must stay within an array
  __builtin_prefetch(reinterpret_cast<const void*>(address));
  asm volatile("");  // or GCC drops calls to a function that only prefetches
#endif
}

template <class T>
KOKKOS_FORCEINLINE_FUNCTION void prefetch_range(const T* first, const T* last) {
  constexpr int line = 64;
  for (int ahead = 0; ahead < (last - first) * int{sizeof(T)}; ahead += line)
    prefetch(first, ahead);
  prefetch(last);
}

/// Bytes to add to a team's scratch, for aligning its arrays.
inline constexpr std::size_t scratch_slack = 64;

/// Every thread of the team must make the same calls.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION T* scratch_array(const Team& team, int size) {
  return static_cast<T*>(team.team_shmem().get_shmem_aligned(size * sizeof(T), alignof(T)));
}

/// Launches teams of `threads` threads, or of as many as the kernel can have. Give `Bounds` to a
/// kernel that needs many registers: HIP otherwise compiles it for teams of 1024, which leaves a
/// thread few.
template <class Bounds = Kokkos::LaunchBounds<>, class Kernel>
void launch_teams(const char* label, const ExecutionSpace& space, int teams, int threads,
                  std::size_t scratch_bytes, const Kernel& kernel) {
  if (teams == 0) return;
  const auto policy = [&](int size) {
    Kokkos::TeamPolicy<ExecutionSpace, Bounds> sized(space, teams, size);
    sized.set_scratch_size(0, Kokkos::PerTeam(scratch_bytes));
    // Else CUDA passes a kernel of 512 bytes or more in constant memory, with a copy and a wait.
    return Kokkos::Experimental::require(sized,
                                         Kokkos::Experimental::WorkItemProperty::HintLightWeight);
  };
  const int most = policy(1).team_size_max(kernel, Kokkos::ParallelForTag{});
  Kokkos::parallel_for(label, policy(std::min(threads, most)), kernel);
}

/// A region for Kokkos tools. Without a tool it costs nothing, not even a string.
class ToolRegion {
 public:
  explicit ToolRegion(const char* name) : is_open_(Kokkos::Tools::profileLibraryLoaded()) {
    if (is_open_) Kokkos::Tools::pushRegion(name);
  }
  ~ToolRegion() {
    if (is_open_) Kokkos::Tools::popRegion();
  }
  ToolRegion(const ToolRegion&) = delete;
  ToolRegion& operator=(const ToolRegion&) = delete;

 private:
  bool is_open_;
};

}  // namespace halobench
