#pragma once

#include <cstdint>

#include "halobench/platform/launch.hpp"
#include "halobench/platform/tuning.hpp"
#include "halobench/platform/workspace.hpp"

// Binning that leaves ordered particles where they are. Particles are taken in chunks of 32. A
// chunk that falls into a few tiles is listed as a piece in each, for 8 bytes a piece. The
// particles of any other chunk are copied to their tiles, which costs less than fetching them one
// by one.
namespace halobench::detail {

inline constexpr int chunk_size = 32;
inline constexpr int max_pieces = 8;
inline constexpr int particles_per_line = 8;

/// The particles of one chunk that lie in one tile.
struct alignas(8) Piece {
  int owner;  ///< its tile in the list by chunk; its chunk in the list by tile
  std::uint32_t members;

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int lowest() const {
    return Kokkos::Experimental::countr_zero_builtin(members);
  }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int end() const {
    return chunk_size - Kokkos::Experimental::countl_zero_builtin(members);
  }
};

/// Some of one tile's pieces, or some of its copies. A crowded tile makes many tasks.
struct Task {
  int tile;
  bool is_copies;
  bool is_alone;  ///< whether its tile has no other
  int begin;
  int end;
};

struct TileShape {
  Kokkos::Array<int, 3> shift;  ///< a tile spans 2^shift anchors or cells
  int pieces_per_task;
  int copies_per_task;
};

inline constexpr int no_tile = -1;

/// How teams share the chunks, and what the first pass found in each. The same for both passes.
template <Schedule How>
struct Chunks {
  static constexpr bool is_gpu = How == Schedule::gpu;
  /// A CPU thread takes a chunk at a time, as vectors.
  static constexpr int lanes_per_thread = is_gpu ? 1 : chunk_size;
  static constexpr int chunks_per_cpu_block = 64;
  static constexpr std::uint8_t copied = 255;

  int particles;
  int count;
  int per_team;
  int tiles;
  /// A CPU thread has its own set. GPU teams share a few, so a crowded tile is not one hot counter.
  int counter_sets;
  int counters_per_set;
  int* counters;  ///< counts after the first pass; then where each set's next piece or copy goes
  std::uint8_t* piece_counts;  ///< or `copied`
  Piece* pieces;

  [[nodiscard]] int teams() const { return (count + per_team - 1) / per_team; }

  /// The chunks that a team takes at a time: on a GPU, all of its own.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int per_block() const {
    return is_gpu ? per_team : chunks_per_cpu_block;
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Piece& piece(int chunk, int number) const {
    return pieces[number * count + chunk];
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int* counters_of(int team, bool of_copies) const {
    return counters + std::int64_t{team % counter_sets} * counters_per_set +
           (of_copies ? tiles : 0);
  }

  KOKKOS_FORCEINLINE_FUNCTION static int advance(int& counter) {
    if constexpr (is_gpu) return Kokkos::atomic_fetch_add(&counter, 1);
    return counter++;
  }

  /// Calls `visit(first_chunk, chunks)` for each of the team's blocks.
  template <class Visit>
  KOKKOS_FORCEINLINE_FUNCTION void for_each_block(const Team& team, Visit visit) const {
    const int begin = team.league_rank() * per_team;
    const int end = Kokkos::min(begin + per_team, count);
    if constexpr (is_gpu) {
      visit(begin, end - begin);
    } else {
      for (int first = begin; first < end; first += per_block())
        visit(first, Kokkos::min(per_block(), end - first));
    }
  }

  /// Calls `visit(chunk, first_particle, lanes)` for each thread's particles in a block.
  template <class Visit>
  KOKKOS_FORCEINLINE_FUNCTION void for_each_group(const Team& team, int first_chunk, int chunks,
                                                  Visit visit) const {
    const int groups = chunks * (chunk_size / lanes_per_thread);
    Kokkos::parallel_for(Kokkos::TeamThreadRange(team, groups), [&](int group) {
      const int first = first_chunk * chunk_size + group * lanes_per_thread;
      if (first + lanes_per_thread <= particles) {
        visit(first / chunk_size, first, int{lanes_per_thread});
      } else if (first < particles) {
        visit(first / chunk_size, first, particles - first);
      }
    });
  }
};

struct BinTotals {
  int pieces = 0;
  int copies = 0;
  int tasks = 0;
};

/// The first pass of binning. It reads only positions, so it does not depend on the physics. A
/// `Tiling` has a `shape` and a `count` of tiles, and its `find(positions, first, lanes, tiles)`
/// gives each particle's tile, or `no_tile`.
template <class Tiling, Schedule How>
class TileBins {
 public:
  TileBins(const Tiling& tiling, const DepositTuning& tuning) : tiling_(tiling), tuning_(tuning) {}

  /// Sorts the chunks into pieces and copies, makes room for each in its tile, and lists the
  /// tasks. Reads only positions. Fences.
  BinTotals count_per_tile(const ExecutionSpace& space,
                           const typename Tiling::Positions& particles);

  [[nodiscard]] int threads_per_team() const {
    return How == Schedule::gpu ? tuning_.binning_threads : 1;
  }
  [[nodiscard]] const Tiling& tiling() const { return tiling_; }
  [[nodiscard]] const Chunks<How>& chunks() const { return chunks_; }
  /// Room for the pieces, by tile.
  [[nodiscard]] Piece* pieces() const { return by_tile_.data(); }
  [[nodiscard]] const Task* tasks() const { return tasks_.data(); }
  [[nodiscard]] std::int64_t bytes() const;

 private:
  Tiling tiling_;
  DepositTuning tuning_;
  Chunks<How> chunks_{};
  Workspace<int> counters_{"halobench::deposit::bins::counters"};
  Workspace<std::uint8_t> piece_counts_{"halobench::deposit::bins::piece_counts"};
  Workspace<Piece> by_chunk_{"halobench::deposit::bins::pieces_by_chunk"};
  Workspace<Piece> by_tile_{"halobench::deposit::bins::pieces_by_tile"};
  Workspace<Task> tasks_{"halobench::deposit::bins::tasks"};
};

}  // namespace halobench::detail
