#include "halobench/deposit/detail/slice/shared_tiles.hpp"

#include "halobench/binning/counting_sort.hpp"
#include "halobench/deposit/detail/tile_bins.hpp"

namespace halobench::detail {
namespace {

/// `Size` is the tile size if that is a published one, else 0: dividing by a constant is cheaper.
template <int Size>
struct TileFinder {
  SquareTiles tiles;
  int tiles_across;
  Particles<0> particles;
  TallyView tally;

  struct Place {
    int tile;
    int cell;
  };

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int size() const {
    return Size > 0 ? Size : tiles.size;
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Place find(int particle) const {
    const Locator& locator = tiles.locator;
    const double x = particles.x[particle];
    const double y = particles.y[particle];
    if (!locator.holds(x, y)) {
      if (particles.weight[particle] != 0) tally.reject();
      return {no_tile, 0};
    }
    const Doubles<2> position = locator.in_cells(x, y);
    const auto lowest = [&](int axis) {
      const int anchor = locator.anchor(axis, position[axis], tiles.order);
      return static_cast<unsigned>(locator.first_cell(anchor, tiles.order) - tiles.margin);
    };
    const unsigned i = lowest(0);
    const unsigned j = lowest(1);
    const auto side = static_cast<unsigned>(size());
    return {static_cast<int>(i / side + j / side * tiles_across),
            static_cast<int>(i % side + j % side * side)};
  }
};

template <int Size>
struct Push {
  TileFinder<Size> finder;
  int* counters;
  int* heads;
  int* links;

  KOKKOS_FUNCTION void operator()(int particle) const {
    const auto [tile, cell] = finder.find(particle);
    if (tile == no_tile) return;
    constexpr int turns = SquareTiles::lists_per_counter;
    const int per_tile = Size > 0 ? Size * Size / turns : finder.tiles.counters();
    const int counter = cell % per_tile;
    const std::int64_t first_counter = std::int64_t{tile} * per_tile;
    const int ticket = Kokkos::atomic_fetch_add(&counters[first_counter + counter], 1);
    const int list = counter + per_tile * (ticket % turns);
    links[particle] = Kokkos::atomic_exchange(&heads[turns * first_counter + list], particle);
  }
};

/// Particles for a counting sort. Those off the grid go to a bin after the last tile.
template <int Size>
struct ByTile {
  TileFinder<Size> finder;
  int tiles;
  int* tile_of;
  int* indices;

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int find_key(int particle) const {
    const int tile = finder.find(particle).tile;
    return tile_of[particle] = tile == no_tile ? tiles : tile;
  }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int key(int particle) const {
    return tile_of[particle];
  }
  KOKKOS_FORCEINLINE_FUNCTION static int bin_of(int tile) { return tile; }
  KOKKOS_FORCEINLINE_FUNCTION void move(int particle, int /*tile*/, int place) const {
    indices[place] = particle;
  }
};

template <int Usual, class Use>
void with_finder(const SquareTiles& tiles, const Particles<0>& particles, TallyView tally,
                 Use use) {
  if (tiles.size == Usual) {
    use(TileFinder<Usual>{tiles, tiles.across(0), particles, tally});
  } else {
    use(TileFinder<0>{tiles, tiles.across(0), particles, tally});
  }
}

}  // namespace

void TileLists::build(const ExecutionSpace& space, const SquareTiles& tiles,
                      const Particles<0>& particles, TallyView tally) {
  const std::int64_t count = tiles.count();
  int* const counters = counters_.filled(space, count * tiles.counters(), 0);
  int* const heads = heads_.filled(space, count * tiles.lists(), end);
  int* const links = links_.reserve(space, particles.count);
  with_finder<16>(tiles, particles, tally, [&]<int Size>(const TileFinder<Size>& finder) {
    Kokkos::parallel_for("halobench::deposit::shared::push", Range(space, 0, particles.count),
                         Push<Size>{finder, counters, heads, links});
  });
}

void TileOrder::build(const ExecutionSpace& space, const SquareTiles& tiles,
                      const Particles<0>& particles, TallyView tally) {
  CountingSort sort{static_cast<int>(particles.count), space.concurrency(), tiles.count() + 1};
  sort.counters = cursors_.reserve(space, sort.counter_count());
  with_finder<32>(tiles, particles, tally, [&]<int Size>(const TileFinder<Size>& finder) {
    sort.run({space},
             {"halobench::deposit::shared::count", "halobench::deposit::shared::scan",
              "halobench::deposit::shared::place"},
             ByTile<Size>{finder, tiles.count(), tile_of_.reserve(space, particles.count),
                          indices_.reserve(space, particles.count)},
             starts_.reserve(space, sort.bins));
  });
}

}  // namespace halobench::detail
