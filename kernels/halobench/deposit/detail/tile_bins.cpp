#include "halobench/deposit/detail/tile_bins.hpp"

#include <algorithm>

#include "halobench/deposit/detail/boxes/tiling.hpp"
#include "halobench/deposit/detail/slice/tiling.hpp"

namespace halobench::detail {
namespace {

KOKKOS_FORCEINLINE_FUNCTION std::uint32_t lanes_in(const int* tiles, int tile) {
  std::uint32_t members = 0;
  for (int lane = 0; lane < chunk_size; ++lane) {
    members |= static_cast<std::uint32_t>(tiles[lane] == tile) << lane;
  }
  return members;
}

template <class Tiling, Schedule How>
struct CountPerTile {
  using Dealt = Chunks<How>;
  /// Odd on a GPU, so that threads which read a row each use different banks.
  static constexpr int pitch = chunk_size + (Dealt::is_gpu ? 1 : 0);

  Tiling tiling;
  Dealt chunks;
  typename Tiling::Positions particles;
  int max_span;  ///< of all a chunk's pieces, each of which is read from its first member to its
                 ///< last

  KOKKOS_FUNCTION void operator()(const Team& team) const {
    const CountPerTile own = *this;  // a local copy, which no store can alias
    int* const tiles = scratch_array<int>(team, pitch * chunks.per_block());
    chunks.for_each_block(team, [&](int first_chunk, int count) {
      own.count_block(team, first_chunk, count, tiles);
    });
  }

  KOKKOS_FORCEINLINE_FUNCTION void count_block(const Team& team, int first_chunk, int count,
                                               int* tiles) const {
    const auto row = [&](int chunk) {
      return &tiles[(chunk - first_chunk) * std::ptrdiff_t{pitch}];
    };
    chunks.for_each_group(team, first_chunk, count, [&](int chunk, int first, int lanes) {
      tiling.find(particles, first, lanes, row(chunk) + first % chunk_size);
    });
    team.team_barrier();

    int* const piece_counters = chunks.counters_of(team.league_rank(), false);
    Kokkos::parallel_for(Kokkos::TeamThreadRange(team, first_chunk, first_chunk + count),
                         [&](int chunk) {
                           const int pieces = split(chunk, row(chunk));
                           chunks.piece_counts[chunk] = static_cast<std::uint8_t>(pieces);
                           for (int at = 0; pieces != Dealt::copied && at < pieces; ++at) {
                             Dealt::advance(piece_counters[chunks.piece(chunk, at).owner]);
                           }
                         });
    team.team_barrier();

    int* const copy_counters = chunks.counters_of(team.league_rank(), true);
    chunks.for_each_group(team, first_chunk, count, [&](int chunk, int first, int lanes) {
      if (chunks.piece_counts[chunk] != Dealt::copied) return;
      const int* const own = row(chunk) + first % chunk_size;
      for (int lane = 0; lane < lanes; ++lane) {
        if (own[lane] != no_tile) Dealt::advance(copy_counters[own[lane]]);
      }
    });
    team.team_barrier();
  }

  /// Stores the chunk's pieces and returns their number, or else returns `copied`.
  KOKKOS_FORCEINLINE_FUNCTION int split(int chunk, const int* tiles) const {
    // A short last chunk is copied, so that a piece can always be read as whole vectors.
    if ((chunk + 1) * chunk_size > chunks.particles) return Dealt::copied;
    int pieces = 0;
    int span = 0;
    for (Piece rest{0, ~0U}; rest.members != 0;) {
      const int tile = tiles[rest.lowest()];
      const Piece piece{tile, lanes_in(tiles, tile)};
      rest.members &= ~piece.members;
      if (tile == no_tile) continue;
      span += piece.end() - piece.lowest();
      if (pieces == max_pieces || span > max_span) return Dealt::copied;
      chunks.piece(chunk, pieces++) = piece;
    }
    return pieces;
  }
};

/// Scans the tiles. Turns counts into cursors, and cuts each tile's share into equal tasks.
template <Schedule How>
struct ListTasks {
  using value_type = BinTotals;

  TileShape shape;
  Chunks<How> chunks;
  Task* tasks;

  KOKKOS_FUNCTION void init(BinTotals& totals) const { totals = {}; }
  KOKKOS_FUNCTION void join(BinTotals& totals, const BinTotals& more) const {
    totals = {totals.pieces + more.pieces, totals.copies + more.copies, totals.tasks + more.tasks};
  }

  KOKKOS_FUNCTION void operator()(int tile, BinTotals& totals, bool is_final) const {
    const int first = totals.tasks;
    list(tile, false, totals.pieces, totals.tasks, is_final);
    list(tile, true, totals.copies, totals.tasks, is_final);
    if (is_final && totals.tasks == first + 1) tasks[first].is_alone = true;
  }

  KOKKOS_FUNCTION void list(int tile, bool is_copies, int& placed, int& listed,
                            bool is_final) const {
    const int begin = placed;
    for (int set = 0; set < chunks.counter_sets; ++set) {
      int& counter = chunks.counters_of(set, is_copies)[tile];
      const int count = counter;
      if (is_final) counter = placed;
      placed += count;
    }
    const std::int64_t count = placed - begin;
    const int most = is_copies ? shape.copies_per_task : shape.pieces_per_task;
    const auto parts = static_cast<int>((count + most - 1) / most);
    const auto cut = [&](int part) { return begin + static_cast<int>(count * part / parts); };
    for (int part = 0; is_final && part < parts; ++part) {
      tasks[listed + part] = {tile, is_copies, false, cut(part), cut(part + 1)};
    }
    listed += parts;
  }
};

}  // namespace

template <class Tiling, Schedule How>
BinTotals TileBins<Tiling, How>::count_per_tile(const ExecutionSpace& space,
                                                const typename Tiling::Positions& particles) {
  using Dealt = Chunks<How>;
  if (particles.count == 0) return {};
  const int count = static_cast<int>((particles.count + chunk_size - 1) / chunk_size);
  const int per_team =
      Dealt::is_gpu ? tuning_.binning_chunks : (count - 1) / space.concurrency() + 1;
  const int teams = (count - 1) / per_team + 1;
  const int sets = Dealt::is_gpu ? std::min(teams, tuning_.counter_sets) : teams;
  constexpr int ints_per_line = 16;  // so that sets share no cache line
  const int per_set = (2 * tiling_.count + ints_per_line - 1) / ints_per_line * ints_per_line;
  const std::int64_t most_pieces = std::int64_t{count} * max_pieces;
  chunks_ = {static_cast<int>(particles.count),
             count,
             per_team,
             tiling_.count,
             sets,
             per_set,
             counters_.filled(space, std::int64_t{sets} * per_set, 0),
             piece_counts_.reserve(space, count),
             by_chunk_.reserve(space, most_pieces)};
  launch_teams("halobench::deposit::bins::count_per_tile", space, teams, threads_per_team(),
               sizeof(int) * CountPerTile<Tiling, How>::pitch * chunks_.per_block() + scratch_slack,
               CountPerTile<Tiling, How>{tiling_, chunks_, particles, tuning_.max_span});

  TileShape shape = tiling_.shape;
  if (!Dealt::is_gpu) {  // a few tasks for each thread, even if one tile has all the particles
    shape.pieces_per_task = std::min(
        shape.pieces_per_task, std::max(per_team / 8, cpu_tuning::deposit_least_chunks_per_task));
    shape.copies_per_task = std::min(shape.copies_per_task, shape.pieces_per_task * chunk_size);
  }
  const std::int64_t most_tasks = std::min(std::int64_t{2} * tiling_.count, particles.count) +
                                  most_pieces / shape.pieces_per_task +
                                  particles.count / shape.copies_per_task;
  BinTotals totals;
  Kokkos::parallel_scan("halobench::deposit::bins::list_tasks", Range(space, 0, tiling_.count),
                        ListTasks<How>{shape, chunks_, tasks_.reserve(space, most_tasks)}, totals);
  by_tile_.reserve(space, totals.pieces, most_pieces);
  return totals;
}

template <class Tiling, Schedule How>
std::int64_t TileBins<Tiling, How>::bytes() const {
  return counters_.bytes() + piece_counts_.bytes() + by_chunk_.bytes() + by_tile_.bytes() +
         tasks_.bytes();
}

template class TileBins<SliceTiling, Schedule::gpu>;
template class TileBins<SliceTiling, Schedule::cpu>;
template class TileBins<BoxTiling, Schedule::gpu>;
template class TileBins<BoxTiling, Schedule::cpu>;

}  // namespace halobench::detail
