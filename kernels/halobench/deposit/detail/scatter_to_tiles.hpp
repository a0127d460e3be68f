#pragma once

#include "halobench/deposit/detail/binned.hpp"

namespace halobench::detail {

/// Binning's second pass, which puts the pieces and copies where the first pass made room. Of the
/// particles that are in no piece, it counts those that do not deposit.
template <class Job, Schedule How>
struct ScatterToTiles {
  using Source = typename Job::Source;
  using Dealt = Chunks<How>;

  Binned<Job> binned;
  Dealt chunks;

  KOKKOS_FUNCTION void operator()(const Team& team) const {
    const ScatterToTiles own = *this;  // a local copy, which no store can alias
    int* const piece_cursors = chunks.counters_of(team.league_rank(), false);
    chunks.for_each_block(team, [&](int first_chunk, int count) {
      Kokkos::parallel_for(Kokkos::TeamThreadRange(team, first_chunk, first_chunk + count),
                           [&](int chunk) { own.scatter_pieces(chunk, piece_cursors); });
      own.chunks.for_each_group(team, first_chunk, count, [&](int chunk, int first, int lanes) {
        if (own.chunks.piece_counts[chunk] == Dealt::copied)
          own.copy(first, lanes, team.league_rank());
      });
    });
  }

  KOKKOS_FORCEINLINE_FUNCTION void scatter_pieces(int chunk, int* cursors) const {
    const int count = chunks.piece_counts[chunk];
    if (count == Dealt::copied) return;
    Piece off_grid{chunk, ~0U};
    for (int at = 0; at < count; ++at) {
      const Piece piece = chunks.piece(chunk, at);
      binned.pieces[Dealt::advance(cursors[piece.owner])] = {chunk, piece.members};
      off_grid.members &= ~piece.members;
    }
    int alive = 0;
    for (; off_grid.members != 0; off_grid.members &= off_grid.members - 1) {
      if (binned.sources.is_alive(chunk * chunk_size + off_grid.lowest())) ++alive;
    }
    if (alive > 0) binned.sources.tally.reject(alive);
  }

  KOKKOS_FORCEINLINE_FUNCTION void copy(int first, int lanes, int team) const {
    int* const cursors = chunks.counters_of(team, true);
    const auto& sources = binned.sources;
    // Not an array of sources, whose odd stride would keep the loop from vectorizing.
    Kokkos::Array<Doubles<Dealt::lanes_per_thread>, Source::size> values;
    Kokkos::Array<int, Dealt::lanes_per_thread> tiles;
    int depositing = 0;
    for (int lane = 0; lane < lanes; ++lane) {
      Source source;
      depositing += sources.load(first + lane, source) ? 1 : 0;
      HALOBENCH_UNROLL
      for (int at = 0; at < Source::size; ++at) values[at][lane] = source[at];
    }
    const auto source_of = [&](int lane) {
      Source source;
      HALOBENCH_UNROLL
      for (int at = 0; at < Source::size; ++at) source[at] = values[at][lane];
      return source;
    };
    binned.note_faint(first, lanes, source_of);
    binned.tiling.find(sources.positions(), first, lanes, tiles.data());
    for (int lane = 0; lane < lanes; ++lane) {
      if (lane % particles_per_line == 0) {
        sources.for_each_array([&](const double* array) { prefetch(&array[first + lane], 1024); });
      }
      if (tiles[lane] == no_tile) {
        if (sources.is_alive(first + lane)) sources.tally.reject();
        continue;
      }
      Source& slot = binned.copies[Dealt::advance(cursors[tiles[lane]])];
      slot = source_of(lane);
      prefetch(&slot, 128);
      if (depositing < lanes) binned.count(first + lane);
    }
  }
};

}  // namespace halobench::detail
