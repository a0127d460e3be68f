#pragma once

#include <algorithm>
#include <array>
#include <cstring>

#include "halobench/deposit/detail/boxes/lone_cpu.hpp"
#include "halobench/deposit/detail/packs.hpp"
#include "halobench/deposit/detail/task_cpu.hpp"

namespace halobench::detail {

/// A CPU thread's sums of one tile of a box. The factors are formed as vectors over a chunk of
/// particles, and added as vectors along a stencil's rows. The few particles whose stencil moved in
/// the step have a wider one, and wait for a chunk of their own. With `IsPublished`, both take one
/// value at a time, as WarpX does.
template <class BoxJob, bool IsPublished>
class BoxTileSums {
  using Physics = typename BoxJob::Physics;
  using Sink = typename BoxJob::Sink;
  using Source = typename BoxJob::Source;
  using Factors = typename BoxJob::Factors;
  using Window = CpuBoxWindow<Physics>;
  static constexpr int components = Physics::components;
  static constexpr bool has_wide = !IsPublished && Factors::width > Factors::length;
  static constexpr int pack_width = pack_width_for(Factors::length);
  static constexpr int packs = (Factors::length - 1) / pack_width + 1;
  static constexpr int group = particles_per_line;
  using Real = Pack<double, pack_width>;
  using Words = Pack<typename Sink::Word, pack_width>;

 public:
  using Job = BoxJob;
  static constexpr Kokkos::Array<int, 3> shift{
      cpu_tuning::box_tile_shift[0], cpu_tuning::box_tile_shift[1], cpu_tuning::box_tile_shift[2]};
  static constexpr int least_particles =
      IsPublished ? 0
                  : Window::volume / cpu_tuning::box_points_per_lone_term /
                        (Factors::length * Factors::length * Factors::length);

  /// Up to a chunk of particles.
  struct alignas(64) Batch {
    std::array<Lanes<double>, Source::size> values;

    KOKKOS_FORCEINLINE_FUNCTION void set(int lane, Source source) {
      HALOBENCH_UNROLL
      for (int at = 0; at < Source::size; ++at) values[at][lane] = source[at];
    }
    [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Source get(int lane) const {
      Source source;
      HALOBENCH_UNROLL
      for (int at = 0; at < Source::size; ++at) source[at] = values[at][lane];
      return source;
    }
  };

  BoxTileSums(const Binned<Job>& binned, const Task& task)
      : job_(binned), tile_(binned.tiling.tile_at(task.tile)), window_(tile_) {}

  template <class Wanted>
  void add(const Batch& batch, int lanes, Piece piece, const Wanted& wanted) {
    if constexpr (IsPublished) {
      wanted.fetch_during(piece, [&](int lane) { add_term_by_term(batch.get(lane)); });
    } else {
      Piece wide{0, add_groups<Factors::length>(batch, lanes, piece.members, wanted)};
      for (; has_wide && wide.members != 0; wide.members &= wide.members - 1) {
        waiting_.set(waiting_count_++, batch.get(wide.lowest()));
        if (waiting_count_ == chunk_size) add_waiting();
      }
    }
  }

  void empty(LayerLocks& locks) {
    if (waiting_count_ > 0) add_waiting();
    typename Job::Largest largest{};
    HALOBENCH_UNROLL
    for (int c = 0; c < components; ++c) {
      empty_component(c, locks);
      for (int i = 0; i < pack_width; ++i) largest[c] = std::max(largest[c], largest_[c][i]);
    }
    job_.note_magnitudes(largest);
  }

 private:
  /// For each component and lane, `Width` by `Width` rows.
  template <int Width>
  struct alignas(64) Rows {
    std::array<std::array<std::array<double, std::size_t{packs} * pack_width>, group>, components>
        along;
    std::array<std::array<double, std::size_t{Width} * Width * group>, components> across;
    std::array<std::array<int, group>, components> offsets;

    KOKKOS_FORCEINLINE_FUNCTION void set(int c, int lane, const Factors& factors) {
      HALOBENCH_UNROLL
      for (int i = 0; i < packs * pack_width; ++i) {
        along[c][lane][i] = i < Factors::length ? factors.along[i] : 0;
      }
      HALOBENCH_UNROLL
      for (int k = 0; k < Width; ++k) {
        HALOBENCH_UNROLL
        for (int j = 0; j < Width; ++j)
          across[c][(j + k * Width) * group + lane] = factors.across(j, k);
      }
    }
  };

  void add_waiting() {
    if constexpr (has_wide) {
      add_groups<Factors::width>(waiting_, waiting_count_, ~0U >> (chunk_size - waiting_count_),
                                 WantedLines<1>{});
      waiting_count_ = 0;
    }
  }

  /// Adds the `members` whose stencil is no wider than `Width`, and returns the others. A group at
  /// a time, so that its rows leave L1 to the window.
  template <int Width, class Wanted>
  std::uint32_t add_groups(const Batch& batch, int lanes, std::uint32_t members,
                           const Wanted& wanted) {
    std::uint32_t left = 0;
    int first = 0;
    for (; first < lanes; first += group) {
      wanted.fetch(first, first + group);
      Rows<Width> rows;
      const std::uint32_t own = members >> first & ((1U << group) - 1);
      const std::uint32_t too_wide = own & form(batch, first, rows);
      add_rows(rows, {0, own & ~too_wide});
      left |= too_wide << first;
    }
    wanted.fetch(first, chunk_size);
    return left;
  }

  /// Returns the lanes whose stencil is wider than `Width`. Their rows are wrong.
  template <int Width>
  [[gnu::noinline]] std::uint32_t form(const Batch& batch, int first, Rows<Width>& rows) const {
    const Physics physics = job_.sources.physics;  // local copies, which no store can alias
    const Window window = window_;
    std::uint32_t too_wide = 0;
    HALOBENCH_INDEPENDENT
    for (int lane = 0; lane < group; ++lane) {
      const Source source = batch.get(first + lane);
      std::uint32_t excess = 0;
      HALOBENCH_UNROLL
      for (int c = 0; c < components; ++c) {
        const Factors factors = factors_of<Width>(physics, source, c);
        rows.set(c, lane, factors);
        rows.offsets[c][lane] = window.offset_of(c, factors.first);
        if (Width < Factors::width) excess |= factors.extent[1] - Width;
      }
      too_wide |= excess << lane;
    }
    return too_wide;
  }

  template <int Width>
  KOKKOS_FORCEINLINE_FUNCTION static Factors factors_of(const Physics& physics,
                                                        const Source& source, int component) {
    if constexpr (Width < Factors::width) {
      return physics.template factors<false>(source, component);
    } else {
      return physics.factors(source, component);
    }
  }

  template <int Width>
  [[gnu::noinline]] void add_rows(const Rows<Width>& rows, Piece piece) {
    std::array<Real, components> largest = largest_;  // in registers
    for (; piece.members != 0; piece.members &= piece.members - 1) {
      const int lane = piece.lowest();
      HALOBENCH_UNROLL
      for (int part = 0; part < components * packs; ++part) {
        const int c = part / packs;
        const int first = part % packs * pack_width;
        Real along;
        std::memcpy(&along, &rows.along[c][lane][first], sizeof(along));
        take_to_scale<Sink>(along, job_.sink.factor(c), largest[c]);
        add_stencil<Width>(c, rows.offsets[c][lane] + first, along, &rows.across[c][lane]);
      }
    }
    largest_ = largest;
  }

  /// `across` has a value for each row, a group apart.
  template <int Width>
  KOKKOS_FORCEINLINE_FUNCTION void add_stencil(int c, int lowest, Real along,
                                               const double* across) {
    HALOBENCH_UNROLL
    for (int k = 0; k < Width; ++k) {
      HALOBENCH_UNROLL
      for (int j = 0; j < Width; ++j) {
        add_row(c, lowest, j * Window::stride(c, 1) + k * Window::stride(c, 2),
                along * across[(j + k * Width) * std::ptrdiff_t{group}]);
      }
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION void add_row(int component, int lowest, int step, Real terms) {
    const auto more = Sink::template to_words<Words>(terms);
    HALOBENCH_UNROLL
    for (int word = 0; word < Sink::words; ++word) {
      typename Sink::Word* const row = words_[component][word].data() + lowest + step;
      Words sums;
      std::memcpy(&sums, row, sizeof(sums));
      sums += more[word];
      std::memcpy(row, &sums, sizeof(sums));
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION void add_term_by_term(const Source& source) {
    HALOBENCH_UNROLL
    for (int c = 0; c < components; ++c) {
      const Factors factors = job_.sources.physics.factors(source, c);
      double* const lowest = &words_[c][0][window_.offset_of(c, factors.first)];
      factors.for_each_term([&](int i, int j, int k, double term) {
        lowest[i + j * Window::stride(c, 1) + k * Window::stride(c, 2)] += term;
      });
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION void empty_component(int c, LayerLocks& locks) const {
    const Sink sink = job_.sink;  // local copies, which no store can alias
    const StoredBox box = sink.stored(tile_.box, c);
    std::array<int, 3> lo{};
    std::array<int, 3> end{};
    for (int axis = 0; axis < 3; ++axis) {
      lo[axis] = std::max(window_.lo[axis], box.lo[axis]);
      end[axis] = std::min(window_.lo[axis] + Window::extent(axis), box.hi[axis] + 1);
    }
    const int step = Window::stride(c, (3 - c) % 3);  // along x
    for (int k = lo[2]; k < end[2]; ++k) {
      const int layer = layer_of(job_, tile_.box, k);
      locks.lock(layer);
      for (int j = lo[1]; j < end[1]; ++j) {
        const std::int64_t to = box.at(lo[0], j, k);
        const int from = window_.offset_of(c, lo[0], j, k);
        if (k + 1 < end[2]) prefetch_row(c, to + box.stride[2], end[0] - lo[0]);
        HALOBENCH_INDEPENDENT
        for (int i = 0; i < end[0] - lo[0]; ++i) {
          Kokkos::Array<typename Sink::Word, Sink::words> more;
          for (int word = 0; word < Sink::words; ++word) {
            more[word] = words_[c][word][from + i * step];
          }
          sink.template add<SharedWith::none>(c, to + i * box.stride[0], more);
        }
      }
      locks.unlock(layer);
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION void prefetch_row(int component, std::int64_t at, int count) const {
    const auto* const first = job_.sink.place(component, at);
    for (int ahead = 0; ahead < count * int{sizeof(*first)}; ahead += bytes_per_line) {
      prefetch(first, ahead);
    }
  }

  /// The last row's pack may reach past the window.
  using Plane = std::array<typename Sink::Word, (Window::volume + widest_pack + 7) / 8 * 8>;

  alignas(64) std::array<std::array<Plane, Sink::words>, components> words_{};
  Batch waiting_{};
  std::array<Real, components> largest_{};
  const Job& job_;
  BoxTiling::Tile tile_;
  Window window_;
  int waiting_count_ = 0;
};

}  // namespace halobench::detail
