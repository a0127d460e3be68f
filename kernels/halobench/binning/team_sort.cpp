#include "halobench/binning/team_sort.hpp"

#include <utility>

#include "halobench/binning/counting_sort.hpp"
#include "halobench/platform/launch.hpp"

// A pass sorts by one digit. Each team takes a tile of the items, and each of its threads a run of
// the tile, with counters of its own. A scan of the counters, by digit and then by thread, ranks
// the tile's items stably. The team then writes them in that order, so that neighbouring threads
// write neighbouring places.
namespace halobench {
namespace {

constexpr int digit_bits = 5;
constexpr int digits = 1 << digit_bits;
constexpr int threads = 256;
constexpr int run_length = 9;  // odd, so that the threads' runs start in different memory banks
constexpr int tile_size = threads * run_length;

using Rank = std::uint16_t;

int count_tiles(int count) {
  return (count + tile_size - 1) / tile_size;
}

struct Pass {
  const std::uint32_t* keys;
  const int* values;
  int count;
  int shift;
  int* starts;  ///< for each digit and tile: its count, and after the scan its first place

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int digit_of(std::uint32_t key) const {
    return static_cast<int>(key >> shift & (digits - 1));
  }
};

/// One team's keys in scratch memory, and the first rank of each digit in each thread's run.
class RankedTile {
 public:
  /// A thread scans `digits` counters in a row. The gap after them keeps it off its neighbour's
  /// bank.
  static constexpr int row_pitch = digits + 2;
  static constexpr std::size_t scratch_bytes =
      sizeof(std::uint32_t) * tile_size + sizeof(Rank) * row_pitch * threads + scratch_slack;

  KOKKOS_FORCEINLINE_FUNCTION RankedTile(const Team& team, const Pass& pass)
      : team_(team),
        pass_(pass),
        first_(team.league_rank() * tile_size),
        size_(Kokkos::min(int{tile_size}, pass.count - first_)),
        keys_(scratch_array<std::uint32_t>(team, tile_size)),
        counters_(scratch_array<Rank>(team, row_pitch * threads)) {
    for_each(size_, [&](int item) { keys_[item] = pass.keys[first_ + item]; });
    for_each(threads, [&](int thread) {
      for (int digit = 0; digit < digits; ++digit) counter(digit, thread) = 0;
      for_each_in_run(thread, [](int /*item*/, Rank& count) { ++count; });
    });
    Kokkos::parallel_scan(Kokkos::TeamThreadRange(team, int{threads}),
                          [&](int row, int& ranked, bool is_final) {
                            for (int at = row * row_pitch; at < row * row_pitch + digits; ++at) {
                              const int count = counters_[at];
                              if (is_final) counters_[at] = static_cast<Rank>(ranked);
                              ranked += count;
                            }
                          });
    team.team_barrier();
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int size() const { return size_; }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION std::uint32_t key(int item) const {
    return keys_[item];
  }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int value(int item) const {
    return pass_.values[first_ + item];
  }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int first_rank(int digit) const {
    return digit == digits ? size_ : counter(digit, 0);
  }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int& start(int digit) const {
    return pass_.starts[digit * team_.league_size() + team_.league_rank()];
  }

  /// Calls `visit(item, counter)` in order, with the thread's counter for the item's digit.
  template <class Visit>
  KOKKOS_FORCEINLINE_FUNCTION void for_each_in_run(int thread, Visit visit) const {
    const int end = Kokkos::min((thread + 1) * run_length, size_);
    for (int item = thread * run_length; item < end; ++item)
      visit(item, counter(pass_.digit_of(keys_[item]), thread));
  }

  template <class Visit>
  KOKKOS_FORCEINLINE_FUNCTION void for_each(int count, Visit visit) const {
    Kokkos::parallel_for(Kokkos::TeamThreadRange(team_, count), visit);
    team_.team_barrier();
  }

 private:
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Rank& counter(int digit, int thread) const {
    const int number = digit * threads + thread;
    return counters_[number / digits * row_pitch + number % digits];
  }

  const Team& team_;
  const Pass& pass_;
  int first_;
  int size_;
  std::uint32_t* keys_;
  Rank* counters_;
};

struct CountTile {
  Pass pass;

  KOKKOS_FUNCTION void operator()(const Team& team) const {
    const RankedTile tile(team, pass);
    tile.for_each(digits, [&](int digit) {
      tile.start(digit) = tile.first_rank(digit + 1) - tile.first_rank(digit);
    });
  }
};

struct MoveTile {
  static constexpr std::size_t scratch_bytes =
      RankedTile::scratch_bytes + sizeof(int) * digits + sizeof(Rank) * tile_size;

  Pass pass;
  std::uint32_t* sorted_keys;
  int* sorted_values;

  KOKKOS_FUNCTION void operator()(const Team& team) const {
    const RankedTile tile(team, pass);
    int* const offsets = scratch_array<int>(team, digits);
    auto* const by_rank = scratch_array<Rank>(team, tile_size);
    tile.for_each(digits,
                  [&](int digit) { offsets[digit] = tile.start(digit) - tile.first_rank(digit); });
    tile.for_each(threads, [&](int thread) {
      tile.for_each_in_run(
          thread, [&](int item, Rank& next) { by_rank[next++] = static_cast<Rank>(item); });
    });
    tile.for_each(tile.size(), [&](int rank) {
      const int item = by_rank[rank];
      const int place = offsets[pass.digit_of(tile.key(item))] + rank;
      sorted_keys[place] = tile.key(item);
      sorted_values[place] = tile.value(item);
    });
  }
};

}  // namespace

std::size_t team_sort_scratch_bytes(int count, int /*bits*/) {
  return sizeof(int) * digits * count_tiles(count);
}

void team_sort_pairs(const ExecutionSpace& space, std::uint32_t* keys, int* values,
                     std::uint32_t* sorted_keys, int* sorted_values, int count, int bits,
                     void* scratch) {
  if (count == 0) return;
  const int tiles = count_tiles(count);
  const int passes = (bits - 1) / digit_bits + 1;
  for (int number = 0; number < passes; ++number) {
    const Pass pass{keys, values, count, number * digit_bits, static_cast<int*>(scratch)};
    launch_teams("halobench::sort::count", space, tiles, on_gpu ? threads : 1,
                 RankedTile::scratch_bytes, CountTile{pass});
    Kokkos::parallel_scan("halobench::sort::place", Range(space, 0, digits * tiles),
                          CountsToStarts{pass.starts});
    launch_teams("halobench::sort::move", space, tiles, on_gpu ? threads : 1,
                 MoveTile::scratch_bytes, MoveTile{pass, sorted_keys, sorted_values});
    std::swap(keys, sorted_keys);
    std::swap(values, sorted_values);
  }
  if (passes % 2 == 1) return;
  Kokkos::deep_copy(space, DeviceArray<std::uint32_t>(sorted_keys, count),
                    DeviceArray<std::uint32_t>(keys, count));
  Kokkos::deep_copy(space, DeviceArray<int>(sorted_values, count), DeviceArray<int>(values, count));
}

}  // namespace halobench
