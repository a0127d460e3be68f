#pragma once

#include <array>
#include <cstdint>

#include "halobench/platform/runner.hpp"

namespace halobench {

/// For a scan that replaces each count by the sum of those before it.
struct CountsToStarts {
  int* starts;

  KOKKOS_FUNCTION void operator()(int bin, int& placed, bool is_final) const {
    const int count = starts[bin];
    if (is_final) starts[bin] = placed;
    placed += count;
  }
};

/// A stable counting sort for CPU threads. Each worker takes one run of the items, and has counters
/// of its own. `Items` says what is sorted:
/// - `find_key(item)` is called first, once for each item, and may store the key;
/// - `key(item)` gives the same key again;
/// - `bin_of(key)` is below `bins`;
/// - `move(item, key, place)` stores the item at its place in the order.
struct CountingSort {
  int count;
  int workers;
  int bins;
  int* counters = nullptr;  ///< room for `counter_count()`

  /// In whole cache lines.
  [[nodiscard]] KOKKOS_FUNCTION std::int64_t counters_per_worker() const {
    return (std::int64_t{bins} + 15) / 16 * 16;
  }
  [[nodiscard]] std::int64_t counter_count() const { return workers * counters_per_worker(); }
  [[nodiscard]] KOKKOS_FUNCTION int* counters_of(int worker) const {
    return counters + worker * counters_per_worker();
  }
  [[nodiscard]] KOKKOS_FUNCTION int first_item(int worker) const {
    return static_cast<int>(std::int64_t{count} * worker / workers);
  }

  /// `starts`, unless it is null, gets the first place of each bin. `labels` name the three
  /// kernels.
  template <class Items>
  void run(const Step& step, const std::array<const char*, 3>& labels, const Items& items,
           int* starts) const;
};

namespace detail {

template <class Items>
struct CountItems {
  CountingSort sort;
  Items items;

  KOKKOS_FUNCTION void operator()(int worker) const {
    const CountItems own = *this;  // a local copy, which no store can alias
    int* const counts = sort.counters_of(worker);
    for (int bin = 0; bin < own.sort.bins; ++bin) counts[bin] = 0;
    const int end = own.sort.first_item(worker + 1);
    for (int item = own.sort.first_item(worker); item < end; ++item)
      ++counts[own.items.bin_of(own.items.find_key(item))];
  }
};

/// Replaces each worker's count of a bin by the place of its first item there.
struct PlaceBins {
  CountingSort sort;
  int* starts;

  KOKKOS_FUNCTION void operator()(int bin, int& placed, bool is_final) const {
    if (is_final && starts != nullptr) starts[bin] = placed;
    for (int worker = 0; worker < sort.workers; ++worker)
      CountsToStarts{sort.counters_of(worker)}(bin, placed, is_final);
  }
};

template <class Items>
struct MoveItems {
  CountingSort sort;
  Items items;

  KOKKOS_FUNCTION void operator()(int worker) const {
    const Items own = items;  // a local copy, which no store can alias
    int* const places = sort.counters_of(worker);
    const int end = sort.first_item(worker + 1);
    for (int item = sort.first_item(worker); item < end; ++item) {
      const auto key = own.key(item);
      own.move(item, key, places[own.bin_of(key)]++);
    }
  }
};

}  // namespace detail

template <class Items>
// NOLINTNEXTLINE(readability-non-const-parameter): the scan writes through it
void CountingSort::run(const Step& step, const std::array<const char*, 3>& labels,
                       const Items& items, int* starts) const {
  step.for_each(labels[0], workers, detail::CountItems<Items>{*this, items});
  step.scan<int>(labels[1], bins, detail::PlaceBins{*this, starts});
  step.for_each(labels[2], workers, detail::MoveItems<Items>{*this, items});
}

}  // namespace halobench
