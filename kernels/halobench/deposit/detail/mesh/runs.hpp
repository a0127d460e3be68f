#pragma once

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <ranges>

namespace halobench::detail {

/// Cuts a list of particles into one run for each CPU thread. The list is ordered by zone, which is
/// a box or a stretch of storage. Owns nothing.
struct Runs {
  /// Places in the list. The particles from `own_begin` to `own_end` need no atomics, as no other
  /// run adds to their cells.
  struct Run {
    int begin;
    int own_begin;
    int own_end;
    int end;
  };

  int count = 1;
  int particles = 0;
  const int* zone_of = nullptr;  ///< needed only for several runs
  int reach = 0;                 ///< stencils in zones further apart never meet
  const int* order = nullptr;    ///< null for the order that they came in

  Run operator[](int number) const {
    const int begin = start_of(number);
    const int end = start_of(number + 1);
    const int own_begin = begin == 0 ? 0 : first_from(zone_at(begin - 1) + reach + 1, begin, end);
    const int own_end = end == particles ? end : first_from(zone_at(end) - reach, own_begin, end);
    return {begin, own_begin, own_end, end};
  }

  /// Whether three quarters of each run need no atomics. Sorting would then cost more than it
  /// saves.
  [[nodiscard]] bool shares_little() const {
    for (int number = 0; number < count; ++number) {
      const Run run = (*this)[number];
      if (run.own_end - run.own_begin < (run.end - run.begin) / 4 * 3) return false;
    }
    return true;
  }

 private:
  /// Moves a cut to the nearest start of a zone, if that is within a third of a run. Uneven runs
  /// cost less than the atomics of a shared zone.
  [[nodiscard]] int start_of(int number) const {
    const auto even = static_cast<int>(std::int64_t{particles} * number / count);
    if (even == 0 || even == particles) return even;
    const int before = first_from(zone_at(even), 0, even);
    const int after = first_from(zone_at(even) + 1, even, particles);
    const int nearest = even - before <= after - even ? before : after;
    return std::abs(nearest - even) <= particles / count / 3 ? nearest : even;
  }

  [[nodiscard]] std::int64_t zone_at(int place) const {
    return zone_of[order == nullptr ? place : order[place]];
  }

  /// The first place in `zone` or past it, or else `end`.
  [[nodiscard]] int first_from(std::int64_t zone, int begin, int end) const {
    const auto places = std::views::iota(begin, end);
    const auto found =
        std::ranges::partition_point(places, [&](int place) { return zone_at(place) < zone; });
    return found == places.end() ? end : *found;
  }
};

}  // namespace halobench::detail
