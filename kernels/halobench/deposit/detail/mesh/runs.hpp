#pragma once

#include <cstdint>
#include <cstdlib>

namespace halobench::detail {

/// Particles in the order of their zones, cut into a run for each CPU thread. Owns nothing.
struct Runs {
  /// Places in the order. No other run reaches the stencils from `own_begin` to `own_end`.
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

  /// Whether sorting would cost more than the atomics that it saves.
  [[nodiscard]] bool shares_little() const {
    for (int number = 0; number < count; ++number) {
      const Run run = (*this)[number];
      if (run.own_end - run.own_begin < (run.end - run.begin) / 4 * 3) return false;
    }
    return true;
  }

 private:
  /// A run that is a little longer costs less than sharing a zone.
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
    while (begin < end) {
      const int middle = begin + (end - begin) / 2;
      if (zone_at(middle) < zone) {
        begin = middle + 1;
      } else {
        end = middle;
      }
    }
    return begin;
  }
};

}  // namespace halobench::detail
