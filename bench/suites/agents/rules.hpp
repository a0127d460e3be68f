#pragma once

#include <cstdint>

#include "core/hash.hpp"

namespace halobench::bench {

/// The agents of the binning and assignment kinds. docs/memory.md defines them.
struct Population {
  int communities = 1;
  int agents = 0;
};

}  // namespace halobench::bench

// A simplified ExaEpi. A hash of the agent replaces the original's random stream, whose position
// depends on every earlier decision.
namespace halobench::bench::agents {

inline constexpr int schools = 5;
inline constexpr int first_workgroup = schools + 1;

KOKKOS_INLINE_FUNCTION int home_of(const Population& all, int agent) {
  return static_cast<int>(std::int64_t{agent} * all.communities / all.agents);
}

KOKKOS_INLINE_FUNCTION int work_of(const Population& all, int agent) {
  const int home = home_of(all, agent);
  if (hash_of(agent, 1) % 4 == 0) return home;
  const int away = (home + static_cast<int>(hash_of(agent, 2) % 17) - 8) % all.communities;
  return away < 0 ? away + all.communities : away;
}

KOKKOS_INLINE_FUNCTION bool is_eligible(int agent) {
  return hash_of(agent, 0) % 1000 < 586;
}

/// The last school is day care, which has no places.
KOKKOS_INLINE_FUNCTION int quota_of(int community, int school) {
  return school == schools - 1 ? 0 : 3 + static_cast<int>(hash_of(community, 8 + school) % 5);
}

KOKKOS_FORCEINLINE_FUNCTION bool wins_coin(int agent) {
  return hash_of(agent, 3) % 2 == 0;
}

KOKKOS_FORCEINLINE_FUNCTION int ordinary_workgroup(int agent) {
  return first_workgroup + static_cast<int>(hash_of(agent, 5) % 58);
}

/// Picks among the schools for which `has_room(school)`; -1 if there is none.
template <class HasRoom>
KOKKOS_FORCEINLINE_FUNCTION int choose_school(int agent, HasRoom has_room) {
  unsigned open = 0;
  for (int school = 0; school < schools; ++school) open |= has_room(school) ? 1U << school : 0;
  if (open == 0) return -1;
  for (auto skipped = hash_of(agent, 4) % Kokkos::Experimental::popcount_builtin(open); skipped > 0;
       --skipped) {
    open &= open - 1;
  }
  return Kokkos::Experimental::countr_zero_builtin(open);
}

}  // namespace halobench::bench::agents
