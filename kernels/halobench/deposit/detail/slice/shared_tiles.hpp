#pragma once

#include "halobench/deposit/detail/slice/sources.hpp"
#include "halobench/platform/workspace.hpp"

// The published ways to bin particles into square tiles, by their stencil's lowest cell.
namespace halobench::detail {

struct SquareTiles {
  Locator locator;
  int order;
  int margin;
  int size;

  [[nodiscard]] KOKKOS_FUNCTION int across(int axis) const {
    return (locator.stored[axis] + size - 1) / size;
  }
  [[nodiscard]] int count() const { return across(0) * across(1); }

  /// Each counter deals its particles to four lists in turn.
  static constexpr int lists_per_counter = 4;
  [[nodiscard]] KOKKOS_FUNCTION int counters() const {
    return (size * size + lists_per_counter - 1) / lists_per_counter;
  }
  [[nodiscard]] KOKKOS_FUNCTION int lists() const { return lists_per_counter * counters(); }
};

/// For a GPU: linked lists of each tile's particles, one for each thread of its team.
class TileLists {
 public:
  static constexpr int end = -1;

  /// Particles off the grid go on no list, and are counted.
  void build(const ExecutionSpace& space, const SquareTiles& tiles, const Particles<0>& particles,
             TallyView tally);

  [[nodiscard]] const int* heads() const { return heads_.data(); }
  [[nodiscard]] const int* links() const { return links_.data(); }
  [[nodiscard]] std::int64_t bytes() const {
    return heads_.bytes() + counters_.bytes() + links_.bytes();
  }

 private:
  Workspace<int> heads_{"halobench::deposit::shared::heads"};
  Workspace<int> counters_{"halobench::deposit::shared::counters"};
  Workspace<int> links_{"halobench::deposit::shared::links"};
};

/// For a CPU: the particles' indices by tile, from a counting sort with counters for each thread.
class TileOrder {
 public:
  /// Particles off the grid are left out, and counted.
  void build(const ExecutionSpace& space, const SquareTiles& tiles, const Particles<0>& particles,
             TallyView tally);

  /// One for each tile, and one for the end.
  [[nodiscard]] const int* starts() const { return starts_.data(); }
  [[nodiscard]] const int* indices() const { return indices_.data(); }
  [[nodiscard]] std::int64_t bytes() const {
    return tile_of_.bytes() + cursors_.bytes() + starts_.bytes() + indices_.bytes();
  }

 private:
  Workspace<int> tile_of_{"halobench::deposit::shared::tile_of"};
  Workspace<int> cursors_{"halobench::deposit::shared::cursors"};
  Workspace<int> starts_{"halobench::deposit::shared::starts"};
  Workspace<int> indices_{"halobench::deposit::shared::indices"};
};

}  // namespace halobench::detail
