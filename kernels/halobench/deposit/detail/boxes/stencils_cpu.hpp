#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <utility>

#include "halobench/deposit/detail/boxes/job.hpp"
#include "halobench/deposit/detail/packs.hpp"

namespace halobench::detail {

/// The factors of a few particles, whose stencils span up to `Width` points across. They are formed
/// as vectors over the particles, and added as vectors along each component's second axis.
template <class Job, class Window, int Width>
class alignas(64) StencilGroup {
  using Physics = typename Job::Physics;
  using Sink = typename Job::Sink;
  using Word = typename Sink::Word;
  using Factors = typename Job::Factors;
  static constexpr int components = Physics::components;

 public:
  static constexpr int size = particles_per_line;
  template <class T>
  using PerLane = std::array<T, size>;
  using Largest = std::array<PerLane<double>, components>;

  /// Takes the lanes of `batch` from `first` on. Returns those of the `members` that are too wide,
  /// and raises `largest` to the magnitudes of the others.
  template <class Batch>
  [[gnu::noinline]] std::uint32_t form(const Job& job, const Window window, const Batch& batch,
                                       int first, std::uint32_t members, Largest& largest) {
    const Physics physics = job.sources.physics;  // a local copy, which no store can alias
    form_axis<0>(physics, batch, first);
    form_axis<1>(physics, batch, first);
    form_axis<2>(physics, batch, first);
    const std::uint32_t too_wide = place(window) & members;
    if constexpr (Sink::is_scaled) scale(job.sink, members & ~too_wide, largest);
    return too_wide;
  }

  /// `words` has a plane of the window for each word of each component, `PlaneSize` apart.
  template <int PlaneSize>
  [[gnu::noinline]] void add_to(Word* words, std::uint32_t members) const {
    while (members != 0) {
      const int lane = std::countr_zero(members);
      const std::uint32_t lone = 1U << lane;
      const std::uint32_t run = merges ? members & alike_[lane] : lone;
      members &= ~run;
      if (run != lone) {
        add_run<merges, PlaneSize>(words, run, std::make_integer_sequence<int, components>());
      } else {
        add_run<false, PlaneSize>(words, run, std::make_integer_sequence<int, components>());
      }
    }
  }

 private:
  static constexpr int rank = Factors::width - Factors::length + 1;
  static constexpr bool is_wide = Width > Factors::length;
  /// Along its own axis, a current passes one face fewer than it has nodes.
  static constexpr int length = Width - (rank - 1);
  static constexpr int pack_width = pack_width_for(Width);
  static constexpr int packs = (Width - 1) / pack_width + 1;
  /// Whether particles with the same stencil are summed in registers. Only with rank 2 do the
  /// stencils of all components start at the same point.
  static constexpr bool merges = !is_wide && rank == 2;
  using Words = Pack<Word, pack_width>;
  static constexpr PerLane<std::uint64_t> lane_bits{1, 2, 4, 8, 16, 32, 64, 128};

  KOKKOS_FORCEINLINE_FUNCTION static Factors factors_of(const Physics& physics,
                                                        const typename Job::Source& source,
                                                        int component) {
    if constexpr (Width < Factors::width) {
      return physics.template factors<false>(source, component);
    } else {
      return physics.factors(source, component);
    }
  }

  /// The factors along one axis. The compiler drops the work for the others, and then has enough
  /// registers.
  template <int Axis, class Batch>
  KOKKOS_FORCEINLINE_FUNCTION void form_axis(const Physics& physics, const Batch& batch,
                                             int first) {
    constexpr bool is_own = Axis < components;
    constexpr bool is_second = turned(Axis, 2) < components;
    constexpr bool is_across = is_second || turned(Axis, 1) < components;
    HALOBENCH_INDEPENDENT
    for (int lane = 0; lane < size; ++lane) {
      const typename Job::Source source = batch.get(first + lane);
      if constexpr (is_own) {
        const Factors factors = factors_of(physics, source, Axis);
        HALOBENCH_UNROLL
        for (int i = 0; i < length; ++i) along_[Axis][i][lane] = factors.along[i];
        first_along_[Axis][lane] = factors.first[0];
      }
      if constexpr (is_across) {
        constexpr int steps = is_second ? 1 : 2;
        const Factors factors = factors_of(physics, source, turned(Axis, 3 - steps));
        HALOBENCH_UNROLL
        for (int n = 0; n < rank * packs * pack_width; ++n) {
          const int j = n / rank;
          across_[Axis][n % rank][j][lane] =
              j < Width ? (is_second ? factors.second : factors.third)[n % rank][j] : 0;
        }
        first_across_[Axis][lane] = factors.first[steps];
        if (rank > 1) crossed_[Axis][lane] = factors.extent[steps] - Factors::length;
      }
    }
    if constexpr (is_second) pack_by_lane(Axis);
  }

  KOKKOS_FORCEINLINE_FUNCTION void pack_by_lane(int axis) {
    HALOBENCH_UNROLL
    for (int n = 0; n < rank * packs; ++n) {
      HALOBENCH_UNROLL
      for (int lane = 0; lane < size; lane += pack_width) {
        transpose<pack_width>(&across_[axis][n % rank][n / rank * pack_width][lane], size,
                              &packed_[axis][n % rank][n / rank][lane * pack_width]);
      }
    }
  }

  /// Finds the stencils in the window, and returns the lanes of those that are too wide.
  KOKKOS_FORCEINLINE_FUNCTION std::uint32_t place(const Window& window) {
    std::uint32_t too_wide = 0;
    HALOBENCH_INDEPENDENT
    for (int lane = 0; lane < size; ++lane) {
      HALOBENCH_UNROLL
      for (int c = 0; c < components; ++c) {
        offsets_[c][lane] =
            window.offset_of(c, {first_along_[c][lane], first_across_[turned(c, 1)][lane],
                                 first_across_[turned(c, 2)][lane]});
      }
      if constexpr (Width < Factors::width)
        too_wide |= (crossed_[0][lane] | crossed_[1][lane] | crossed_[2][lane]) << lane;
    }
    if constexpr (merges) find_alike();
    return too_wide;
  }

  KOKKOS_FORCEINLINE_FUNCTION void find_alike() {
    HALOBENCH_INDEPENDENT
    for (int lane = 0; lane < size; ++lane) {
      int alike = 0;
      HALOBENCH_UNROLL
      for (int other = 0; other < size; ++other)
        alike |= offsets_[0][lane] == offsets_[0][other] ? 1 << other : 0;
      alike_[lane] = alike;
    }
  }

  /// A template, as nvcc fails on vector code that is not.
  template <int Step = widest_pack>
  KOKKOS_FORCEINLINE_FUNCTION void scale(const Sink& sink, std::uint32_t members,
                                         Largest& largest) {
    HALOBENCH_UNROLL
    for (int c = 0; c < components; ++c) {
      const double factor = sink.factor(c);
      HALOBENCH_UNROLL
      for (int lane = 0; lane < size; lane += Step) {
        const auto before = load_pack<Step>(&largest[c][lane]);
        auto own = before;
        HALOBENCH_UNROLL
        for (int i = 0; i < length; ++i) {
          auto along = load_pack<Step>(&along_[c][i][lane]);
          take_to_scale<Sink>(along, factor, own);
          store_pack<Step>(along, &along_[c][i][lane]);
        }
        const auto counts = (load_pack<Step>(&lane_bits[lane]) & members) != 0;
        store_pack<Step>(counts ? own : before, &largest[c][lane]);
      }
    }
  }

  /// The lanes of a `run` have one stencil. Without `IsLong` it has one lane.
  template <bool IsLong, int PlaneSize, int... C>
  KOKKOS_FORCEINLINE_FUNCTION void add_run(Word* words, std::uint32_t run,
                                           std::integer_sequence<int, C...> /*components*/) const {
    (add_component<C, IsLong, PlaneSize>(words, run), ...);
  }

  template <int C, bool IsLong, int PlaneSize>
  KOKKOS_FORCEINLINE_FUNCTION void add_component(Word* words, std::uint32_t run) const {
    // Exact terms leave too few of 16 registers for more than one plane of sums.
    constexpr int planes_at_once = IsLong && !Sink::is_scaled ? Width : 1;
    const int lane = std::countr_zero(run);
    Word* const lowest = words + C * Sink::words * PlaneSize + offsets_[C][lane];
    HALOBENCH_UNROLL
    for (int pack = 0; pack < packs; ++pack) {
      if (is_wide && pack * pack_width == Width - 1 && crossed_[turned(C, 1)][lane] == 0) break;
      HALOBENCH_UNROLL
      for (int k = 0; k < Width; k += planes_at_once) {
        if (is_wide && k == Width - 1 && crossed_[turned(C, 2)][lane] == 0) break;
        add_planes<C, IsLong, planes_at_once, PlaneSize>(
            lowest + pack * pack_width + k * Window::stride(C, 2), pack, k, run);
      }
    }
  }

  template <int C, bool IsLong, int Planes, int PlaneSize>
  KOKKOS_FORCEINLINE_FUNCTION void add_planes(Word* lowest, int pack, int first_plane,
                                              std::uint32_t run) const {
    constexpr int count = Planes * length * Sink::words;
    const auto offset_of = [](int n) {
      const int row = n / Sink::words;
      return n % Sink::words * PlaneSize + row % length * Window::stride(C, 0) +
             row / length * Window::stride(C, 2);
    };
    std::array<Words, count> sums;
    HALOBENCH_UNROLL
    for (int n = 0; n < count; ++n) sums[n] = load_pack<pack_width>(lowest + offset_of(n));
    if constexpr (Sink::is_scaled) {  // once for the run, and not for each term
      const auto biases = to_biased_words(0.0);
      HALOBENCH_UNROLL
      for (int n = 0; n < count; ++n) sums[n] -= biases[n % 2] * (IsLong ? std::popcount(run) : 1);
    }
    do {
      add_terms<C, Planes>(std::countr_zero(run), pack, first_plane, sums);
      run &= run - 1;
    } while (IsLong && run != 0);
    if (IsLong) asm("" : "+r"(lowest));  // or GCC keeps each row's address on the stack
    HALOBENCH_UNROLL
    for (int n = 0; n < count; ++n) store_pack<pack_width>(sums[n], lowest + offset_of(n));
  }

  template <int C, int Planes, class Sums>
  KOKKOS_FORCEINLINE_FUNCTION void add_terms(std::size_t lane, int pack, int first_plane,
                                             Sums& sums) const {
    HALOBENCH_UNROLL
    for (int plane = 0; plane < Planes; ++plane) {
      const auto product = [&](int r) {
        return load_pack<pack_width>(&packed_[turned(C, 1)][r][pack][lane * pack_width]) *
               across_[turned(C, 2)][r][first_plane + plane][lane];
      };
      const auto across = rank == 1 ? product(0) : product(0) + product(rank - 1);
      HALOBENCH_UNROLL
      for (int i = 0; i < length; ++i) {
        const auto terms = along_[C][i][lane] * across;
        const int row = plane * length + i;
        if constexpr (Sink::is_scaled) {
          const auto more = to_biased_words<Words>(terms);
          for (int word = 0; word < 2; ++word) sums[2 * row + word] += more[word];
        } else {
          sums[row] += terms;
        }
      }
    }
  }

  template <class T>
  using PerAxis = std::array<T, 3>;

  PerAxis<std::array<PerLane<double>, length>> along_;
  PerAxis<std::array<std::array<PerLane<double>, std::size_t{packs} * pack_width>, rank>> across_;
  /// The same factors, with those of a lane side by side.
  PerAxis<std::array<std::array<std::array<double, std::size_t{size} * pack_width>, packs>, rank>>
      packed_;
  PerAxis<PerLane<int>> first_along_;
  PerAxis<PerLane<int>> first_across_;
  PerAxis<PerLane<int>> crossed_;  ///< 1 where a stencil moved in the step
  std::array<PerLane<int>, components> offsets_;
  PerLane<int> alike_;  ///< a bit for each lane with the same stencil
};

}  // namespace halobench::detail
