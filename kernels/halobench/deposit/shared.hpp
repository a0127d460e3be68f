#pragma once

#include <string>

#include "halobench/deposit/detail/slice/direct.hpp"
#include "halobench/deposit/detail/slice/shared_tiles.hpp"
#include "halobench/input_error.hpp"
#include "halobench/platform/launch.hpp"

namespace halobench {

/// HiPACE++'s tiles. On a GPU, a team sums a tile in scratch memory, which also caches the fields.
/// On a CPU, threads take tiles of one colour at a time, and need no atomics.
template <DepositPhysics Physics, int Order = 2, Schedule How = native_schedule>
class SharedDeposit {
  using Stencil = detail::DirectStencil<Physics, Order>;

 public:
  static constexpr int published_tile_size = How == Schedule::gpu ? 16 : 32;

  /// Throws InputError.
  SharedDeposit(const ExecutionSpace& space, const Slice& slice, const Physics& physics = {},
                int tile_size = published_tile_size)
      : calls_(space, slice, physics), tiles_{calls_.locator(), Order, Stencil::margin, tile_size} {
    if (tile_size < 1 || tile_size > largest_tile_size()) {
      throw InputError("tile_size: " + std::to_string(tile_size) + " does not fit; use 1 to " +
                       std::to_string(largest_tile_size()));
    }
  }

  /// On a GPU, scratch memory sets the limit. Kokkos must be initialized.
  static int largest_tile_size() {
    int size = max_tile_size;
    if (How == Schedule::cpu) return size;
    const auto room = static_cast<std::size_t>(Teams::scratch_size_max(0));
    while (scratch_bytes(size) > room) --size;
    return size;
  }

  /// Fences `space`.
  DepositCounts run(const ExecutionSpace& space, const ParticlesOf<Physics>& particles,
                    const Planes<Physics>& planes) {
    const ToolRegion region("halobench::deposit::shared");
    detail::require_atomic_adds(planes);
    const auto sources = calls_.begin(space, particles);
    bins_.build(space, tiles_, particles.without_attributes(), sources.tally);
    if constexpr (How == Schedule::gpu) {
      add_in_scratch(space, TeamKernel{sources, planes, tiles_, bins_.heads(), bins_.links()});
    } else {
      add_by_colour(space, ColourKernel{sources, planes, tiles_, bins_.starts(), bins_.indices()});
    }
    return calls_.end(space, sources);
  }

  /// Does only the binning that `run` includes, so that it can be timed.
  void bin(const ExecutionSpace& space, const ParticlesOf<Physics>& particles) {
    bins_.build(space, tiles_, particles.without_attributes(),
                calls_.begin(space, particles).tally);
  }

  [[nodiscard]] std::int64_t workspace_bytes() const { return bins_.bytes(); }

  struct TeamKernel {
    detail::Sources<Physics> sources;
    Planes<Physics> planes;
    detail::SquareTiles tiles;
    const int* heads;
    const int* links;

    KOKKOS_FUNCTION void operator()(const Team& team) const {
      const int side = tiles.size + Stencil::width - 1;
      const int area = side * side;
      const int first_i = team.league_rank() % tiles.across(0) * tiles.size;
      const int first_j = team.league_rank() / tiles.across(0) * tiles.size;
      const auto for_each_cell = [&](auto visit) {
        Kokkos::parallel_for(Kokkos::TeamThreadRange(team, area), [&](int cell) {
          const int i = first_i + cell % side;
          const int j = first_j + cell / side;
          const auto& stored = tiles.locator.stored;
          if (i < stored[0] && j < stored[1]) visit(cell, i + j * stored[0]);
        });
        team.team_barrier();
      };

      auto* const outputs = scratch_array<double>(team, area * Physics::output_count);
      auto* const fields = scratch_array<double>(team, area * Physics::field_count);
      Planes<Physics> cached;
      for (int o = 0; o < Physics::output_count; ++o)
        cached.outputs[o] = &outputs[o * std::ptrdiff_t{area}];
      for (int f = 0; f < Physics::field_count; ++f)
        cached.fields[f] = &fields[f * std::ptrdiff_t{area}];
      for_each_cell([&](int cell, int at) {
        for (int o = 0; o < Physics::output_count; ++o) outputs[o * area + cell] = 0;
        for (int f = 0; f < Physics::field_count; ++f)
          fields[f * area + cell] = planes.fields[f][at];
      });

      const int* const own_heads = heads + std::int64_t{team.league_rank()} * tiles.lists();
      Kokkos::parallel_for(Kokkos::TeamThreadRange(team, tiles.lists()), [&](int list) {
        for (int p = own_heads[list]; p != detail::TileLists::end; p = links[p]) {
          Stencil::template deposit<detail::SharedWith::team>(sources, p, cached, side,
                                                              {first_i, first_j});
        }
      });
      team.team_barrier();

      for_each_cell([&](int cell, int at) {
        for (int o = 0; o < Physics::output_count; ++o) {
          Kokkos::atomic_add(&planes.outputs[o][at], outputs[o * area + cell]);
        }
      });
    }
  };

  struct ColourKernel {
    detail::Sources<Physics> sources;
    Planes<Physics> planes;
    detail::SquareTiles tiles;
    const int* starts;
    const int* indices;
    int colours = 0;  ///< along each axis
    Kokkos::Array<int, 2> colour{};

    [[nodiscard]] int across(int axis) const {
      return (tiles.across(axis) - colour[axis] + colours - 1) / colours;
    }

    void operator()(int number) const {
      const ColourKernel own = *this;  // a local copy, which no store can alias
      const int tile = colour[0] + number % across(0) * colours +
                       (colour[1] + number / across(0) * colours) * tiles.across(0);
      for (int at = starts[tile]; at < own.starts[tile + 1]; ++at) {
        Stencil::template deposit<detail::SharedWith::none>(
            own.sources, own.indices[at], own.planes, own.tiles.locator.stored[0]);
      }
    }
  };

 private:
  static std::size_t scratch_bytes(int tile_size) {
    const std::size_t side = tile_size + Stencil::width - 1;
    return side * side * (Physics::output_count + Physics::field_count) * sizeof(double) +
           scratch_slack;
  }

  void add_in_scratch(const ExecutionSpace& space, const TeamKernel& kernel) const {
    launch_teams<Kokkos::LaunchBounds<256, 1>>("halobench::deposit::shared::add", space,
                                               tiles_.count(), tiles_.lists(),
                                               scratch_bytes(tiles_.size), kernel);
  }

  /// Four colours, unless a tile is narrower than the stencil.
  void add_by_colour(const ExecutionSpace& space, ColourKernel kernel) const {
    kernel.colours = (2 * tiles_.size + Stencil::width - 2) / tiles_.size;
    for (int colour = 0; colour < kernel.colours * kernel.colours; ++colour) {
      kernel.colour = {colour % kernel.colours, colour / kernel.colours};
      Kokkos::parallel_for(
          "halobench::deposit::shared::add",
          BalancedRange(space, 0, kernel.across(0) * kernel.across(1), Kokkos::ChunkSize(1)),
          kernel);
    }
  }

  detail::Calls<Physics, Order, SharedDeposit> calls_;
  detail::SquareTiles tiles_;
  std::conditional_t<How == Schedule::gpu, detail::TileLists, detail::TileOrder> bins_;
};

}  // namespace halobench
