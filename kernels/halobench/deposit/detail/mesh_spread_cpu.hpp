#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdlib>

#include "halobench/deposit/detail/mesh_spread.hpp"

namespace halobench::detail {

/// A CPU thread spreads one run of the particles exactly. It forms their terms as vectors over a
/// batch. If they come box by box, it needs atomics only in boxes that it shares with other runs.
template <int Order>
struct SpreadByRuns {
  SpreadMass<Order, ExactAdd> spread;
  int runs;
  bool is_by_box;

  void operator()(int run) const {
    const MeshParticles& particles = spread.sources.particles;
    const int begin = start_of(run);
    const int end = start_of(run + 1);
    int own_begin = begin;
    int own_end = end;
    if (!is_by_box) {
      if (runs > 1) own_begin = end;
    } else {
      if (begin > 0) own_begin = std::min(end, end_of_box(particles.box[begin - 1]));
      if (end < particles.count) own_end = std::max(own_begin, start_of_box(particles.box[end]));
    }
    spread_all<true>(begin, own_begin);
    spread_all<false>(own_begin, own_end);
    spread_all<true>(own_end, end);
  }

 private:
  static constexpr int width = Order + 1;
  static constexpr int batch_size = Order < 3 ? 32 : 16;  // so that its terms stay in L1
  static constexpr int particles_ahead = 6;
  template <class T>
  using Lanes = std::array<T, batch_size>;

  struct alignas(64) Batch {
    std::array<Lanes<std::uint64_t>, width * width * width> lows;
    std::array<Lanes<std::uint64_t>, width * width * width> highs;
    std::array<Lanes<int>, 3> anchors;
    Lanes<int> is_placed;
  };

  [[nodiscard]] int start_of(int run) const {
    const MeshParticles& particles = spread.sources.particles;
    const auto even = static_cast<int>(particles.count * run / runs);
    if (!is_by_box || even == 0 || even == particles.count) return even;
    // A run that is a little longer costs less than sharing a box.
    const std::int64_t slack = particles.count / runs / 3;
    const int before = start_of_box(particles.box[even]);
    const int after = end_of_box(particles.box[even]);
    const int nearest = even - before <= after - even ? before : after;
    return std::abs(nearest - even) <= slack ? nearest : even;
  }

  [[nodiscard]] int start_of_box(int box) const {
    const MeshParticles& all = spread.sources.particles;
    return static_cast<int>(std::lower_bound(all.box, all.box + all.count, box) - all.box);
  }

  [[nodiscard]] int end_of_box(int box) const {
    const MeshParticles& all = spread.sources.particles;
    return static_cast<int>(std::upper_bound(all.box, all.box + all.count, box) - all.box);
  }

  template <bool Atomic>
  void spread_all(int begin, int end) const {
    Batch batch;
    for (int first = begin; first < end; first += batch_size) {
      const int lanes = std::min(end - first, batch_size);
      form_terms(first, lanes, batch);
      add_terms<Atomic>(first, lanes, batch);
    }
  }

  [[gnu::noinline]] void form_terms(int first, int lanes, Batch& batch) const {
    const MeshSources sources = spread.sources;  // which no store below can alias
    const double factor = spread.adder.factor();
    HALOBENCH_INDEPENDENT
    for (int lane = 0; lane < lanes; ++lane) {
      MeshPoint point;
      batch.is_placed[lane] = sources.place(first + lane, Order, point) ? 1 : 0;
      for (int axis = 0; axis < 3; ++axis) batch.anchors[axis][lane] = point.anchor[axis];
      for_each_term<Order>(point, factor, [&](int i, int j, int k, double term) {
        const Quanta quanta = Quanta::of_term(term);
        batch.lows[i + width * (j + width * k)][lane] = quanta.low;
        batch.highs[i + width * (j + width * k)][lane] = quanta.high;
      });
    }
  }

  template <bool Atomic>
  [[gnu::noinline]] void add_terms(int first, int lanes, const Batch& batch) const {
    const MeshSources sources = spread.sources;  // which no store below can alias
    const MeshSums sums = spread.adder.sums;
    Lanes<MeshStencil> stencils;
    Lanes<int> lanes_kept;
    int kept = 0;
    for (int lane = 0; lane < lanes; ++lane) {
      const auto& [i, j, k] = batch.anchors;
      if (batch.is_placed[lane] != 0 &&
          sources.fit(first + lane, {i[lane], j[lane], k[lane]}, stencils[kept])) {
        lanes_kept[kept++] = lane;
      } else if (sources.particles.mass[first + lane] != 0) {
        spread.tally.reject();
      }
    }
    for (int next = 0; next < kept + particles_ahead; ++next) {
      if (next < kept) {
        for_each_row(stencils[next], [&](int /*number*/, std::int64_t row) {
          prefetch(&sums.quanta[row]);
          if (Order > 0) prefetch(&sums.quanta[row + Order]);
        });
      }
      if (next < particles_ahead) continue;
      const int lane = lanes_kept[next - particles_ahead];
      for_each_row(stencils[next - particles_ahead], [&](int number, std::int64_t row) {
        HALOBENCH_UNROLL
        for (int i = 0; i < width; ++i) {
          const int term = number * width + i;
          const Quanta more{batch.lows[term][lane], batch.highs[term][lane]};
          if constexpr (Atomic) {
            sums.add<true>(row + i, more);
          } else {
            sums.quanta[row + i].add(more);
          }
        }
        if (!Atomic) sums.marks.set_own(row, width);
      });
    }
  }

  template <class Visit>
  KOKKOS_FORCEINLINE_FUNCTION static void for_each_row(MeshStencil stencil, Visit visit) {
    HALOBENCH_UNROLL
    for (int number = 0; number < width * width; ++number) {
      visit(number, stencil.row(number % width, number / width));
    }
  }
};

}  // namespace halobench::detail
