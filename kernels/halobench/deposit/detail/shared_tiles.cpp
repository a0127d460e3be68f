#include "halobench/deposit/detail/shared_tiles.hpp"

namespace halobench::detail {
namespace {

constexpr int no_tile = -1;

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

/// Each thread takes one run of the particles, and has a row of cursors.
struct Shares {
  std::int64_t particles;
  int threads;
  int tiles;
  int* cursors;

  [[nodiscard]] KOKKOS_FUNCTION int begin(int thread) const {
    return static_cast<int>(particles * thread / threads);
  }
  [[nodiscard]] KOKKOS_FUNCTION int* row(int thread) const {
    return cursors + std::int64_t{thread} * tiles;
  }
};

template <int Size>
struct Count {
  TileFinder<Size> finder;
  Shares shares;
  int* tile_of;

  KOKKOS_FUNCTION void operator()(int thread) const {
    const TileFinder<Size> own = finder;  // which no store below can alias
    int* const counts = shares.row(thread);
    const int end = shares.begin(thread + 1);
    for (int particle = shares.begin(thread); particle < end; ++particle) {
      const int tile = own.find(particle).tile;
      tile_of[particle] = tile;
      if (tile != no_tile) ++counts[tile];
    }
  }
};

struct FindStarts {
  Shares shares;
  int* starts;

  KOKKOS_FUNCTION void operator()(int tile, int& placed, bool is_final) const {
    if (is_final) starts[tile] = placed;
    for (int thread = 0; tile < shares.tiles && thread < shares.threads; ++thread) {
      const int count = shares.row(thread)[tile];
      if (is_final) shares.row(thread)[tile] = placed;
      placed += count;
    }
  }
};

struct Place {
  Shares shares;
  const int* tile_of;
  int* indices;

  KOKKOS_FUNCTION void operator()(int thread) const {
    int* const cursors = shares.row(thread);
    const int end = shares.begin(thread + 1);
    for (int particle = shares.begin(thread); particle < end; ++particle) {
      if (tile_of[particle] != no_tile) indices[cursors[tile_of[particle]]++] = particle;
    }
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
  const int threads = space.concurrency();
  const Shares shares{particles.count, threads, tiles.count(),
                      cursors_.filled(space, std::int64_t{threads} * tiles.count(), 0)};
  int* const tile_of = tile_of_.reserve(space, particles.count);
  with_finder<32>(tiles, particles, tally, [&]<int Size>(const TileFinder<Size>& finder) {
    Kokkos::parallel_for("halobench::deposit::shared::count", Range(space, 0, threads),
                         Count<Size>{finder, shares, tile_of});
  });
  Kokkos::parallel_scan("halobench::deposit::shared::scan", Range(space, 0, tiles.count() + 1),
                        FindStarts{shares, starts_.reserve(space, tiles.count() + 1)});
  Kokkos::parallel_for("halobench::deposit::shared::place", Range(space, 0, threads),
                       Place{shares, tile_of, indices_.reserve(space, particles.count)});
}

}  // namespace halobench::detail
