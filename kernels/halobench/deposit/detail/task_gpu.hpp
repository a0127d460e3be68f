#pragma once

#include <algorithm>
#include <cstdint>

#include "halobench/deposit/detail/binned.hpp"
#include "halobench/deposit/detail/scale.hpp"
#include "halobench/platform/vendor_scratch.hpp"

namespace halobench::detail {

/// A GPU team's task. The team links its particles into a list for each stencil's place, in scratch
/// memory. A thread then sums one list in registers, so that atomic adds are paid for each place
/// and not for each particle.
template <class Job>
struct GpuTask {
  using Source = typename Job::Source;
  using Slot = std::uint16_t;
  static constexpr int end_of_list = 256 * chunk_size;  // past the most slots that a task can have
  static_assert(end_of_list <= max_terms_per_word);

  const Team& team;
  const Binned<Job>& binned;
  Task task;
  int* heads;
  Slot* links;

  KOKKOS_FORCEINLINE_FUNCTION GpuTask(const Team& own_team, const Binned<Job>& all, int lists)
      : team(own_team),
        binned(all),
        task(all.tasks[own_team.league_rank()]),
        heads(scratch_array<int>(own_team, lists)),
        links(scratch_array<Slot>(own_team, most_slots(all.tiling.shape))) {}

  KOKKOS_FORCEINLINE_FUNCTION static int most_slots(const TileShape& shape) {
    return Kokkos::max(shape.pieces_per_task * chunk_size, shape.copies_per_task);
  }
  static std::size_t scratch_bytes(const TileShape& shape, int lists) {
    return lists * sizeof(int) + most_slots(shape) * sizeof(Slot) + scratch_slack;
  }

  /// Ends with a barrier.
  template <class Visit>
  KOKKOS_FORCEINLINE_FUNCTION void for_each(int count, Visit visit) const {
    Kokkos::parallel_for(Kokkos::TeamThreadRange(team, count), visit);
    team.team_barrier();
  }

  /// Calls `visit(slot)` for each of the task's particles.
  template <class Visit>
  KOKKOS_FORCEINLINE_FUNCTION void for_each_slot(Visit visit) const {
    for_each((task.end - task.begin) * (task.is_copies ? 1 : chunk_size), [&](int slot) {
      if (task.is_copies || (piece_of(slot).members >> slot % chunk_size & 1) != 0) visit(slot);
    });
  }

  /// Puts each particle on the list `list_of(slot)`.
  template <class ListOf>
  KOKKOS_FORCEINLINE_FUNCTION void link(int lists, ListOf list_of) const {
    for_each(lists, [&](int list) { heads[list] = end_of_list; });
    for_each_slot([&](int slot) {
      links[slot] = static_cast<Slot>(scratch_atomic_exchange(&heads[list_of(slot)], slot));
    });
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Piece piece_of(int slot) const {
    return binned.pieces[task.begin + slot / chunk_size];
  }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int particle_of(int slot) const {
    return piece_of(slot).owner * chunk_size + slot % chunk_size;
  }

  /// Just one load of each particle must be the one that `counts`.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Source load(int slot, bool counts) const {
    if (task.is_copies) return binned.copies[task.begin + slot];
    Source source;
    if (counts) {
      binned.take(particle_of(slot), source);
    } else {
      binned.sources.load(particle_of(slot), source);
    }
    return source;
  }
};

}  // namespace halobench::detail
