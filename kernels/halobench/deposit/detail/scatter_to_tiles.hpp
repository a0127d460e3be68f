#pragma once

#include "halobench/deposit/detail/sources.hpp"
#include "halobench/deposit/detail/tile_bins.hpp"

namespace halobench::detail {

/// The particles by tile, as the kernels that sum a task see them.
template <class Physics>
struct Binned {
  Sources<Physics> sources;
  Tiling tiling;
  const Task* tasks;
  Piece* pieces;
  Source<Physics::moment_count>* copies;
};

/// Binning's second pass, which puts the pieces and copies where the first pass made room. Of the
/// particles that are in no piece, it counts those that do not deposit. `Tag` keeps apart the
/// kernels of callers with different floating-point flags.
template <class Physics, Schedule How, class Tag>
struct ScatterToTiles {
  using Dealt = Chunks<How>;

  Binned<Physics> binned;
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
      if (binned.sources.particles.weight[chunk * chunk_size + off_grid.lowest()] != 0) ++alive;
    }
    if (alive > 0) binned.sources.tally.reject(alive);
  }

  KOKKOS_FORCEINLINE_FUNCTION void copy(int first, int lanes, int team) const {
    int* const cursors = chunks.counters_of(team, true);
    const Sources<Physics>& sources = binned.sources;
    // Not an array of sources, whose odd stride would keep the loop from vectorizing.
    Kokkos::Array<Doubles<Dealt::lanes_per_thread>, 2> positions;
    Kokkos::Array<Doubles<Physics::moment_count>, Dealt::lanes_per_thread> moments;
    Kokkos::Array<int, Dealt::lanes_per_thread> tiles;
    int depositing = 0;
    for (int lane = 0; lane < lanes; ++lane) {
      Source<Physics::moment_count> source;
      depositing += sources.load(first + lane, source) ? 1 : 0;
      for (int axis = 0; axis < 2; ++axis) positions[axis][lane] = source.position[axis];
      for (int m = 0; m < Physics::moment_count; ++m) moments[lane][m] = source.moments[m];
    }
    for (int lane = 0; lane < lanes; ++lane) {
      tiles[lane] = binned.tiling.tile_of(sources.particles.x[first + lane],
                                          sources.particles.y[first + lane]);
    }
    for (int lane = 0; lane < lanes; ++lane) {
      if (lane % particles_per_line == 0) {
        sources.particles.for_each_array(
            [&](const double* array) { prefetch(&array[first + lane], 1024); });
      }
      if (tiles[lane] == Tiling::no_tile) continue;
      auto* const slot = &binned.copies[Dealt::advance(cursors[tiles[lane]])];
      *slot = {{positions[0][lane], positions[1][lane]}, moments[lane]};
      prefetch(slot, 128);
    }
    for (int lane = 0; depositing < lanes && lane < lanes; ++lane) sources.count(first + lane);
  }
};

}  // namespace halobench::detail
