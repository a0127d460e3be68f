#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "halobench/deposit/detail/mesh/row_cache.hpp"
#include "halobench/deposit/detail/mesh/runs.hpp"
#include "halobench/deposit/detail/mesh/spread.hpp"

namespace halobench::detail {

/// A CPU thread spreads one run of the particles exactly. It forms their terms as vectors over a
/// batch, and needs atomics only at the ends of its run.
template <int Order>
struct SpreadByRuns {
  SpreadMass<Order, ExactAdd> spread;
  Runs runs;

  void operator()(int number) const {
    const Runs::Run run = runs[number];
    spread_shared(run.begin, run.own_begin);
    spread_own(run.own_begin, run.own_end);
    spread_shared(run.own_end, run.end);
  }

 private:
  static constexpr int width = Order + 1;
  static constexpr int terms = width * width * width;
  static constexpr int batch_size = Order < 3 ? 32 : 16;  // so that its terms stay in L1
  static constexpr int particles_ahead = 6;
  template <class T>
  using Lanes = std::array<T, batch_size>;

  struct alignas(64) Copies {
    std::array<Lanes<double>, 3> positions;
    Lanes<double> masses;
    Lanes<int> boxes;
  };

  struct alignas(64) Batch {
    std::array<Lanes<std::uint64_t>, terms> lows;
    std::array<Lanes<std::uint64_t>, terms> highs;
    Anchors<batch_size> anchors;
  };

  void spread_own(int begin, int end) const {
    spread_all(begin, end, [sums = spread.adder.sums](std::int64_t row) {
      sums.dirty.set_own(row, width);
      return &sums.exact_sums[row];
    });
  }

  [[gnu::noinline]] void spread_shared(int begin, int end) const {
    if (begin == end) return;
    RowCache<width> cache(std::int64_t{end - begin} * width * width);
    spread_all(begin, end, [&](std::int64_t row) { return cache.find(row); });
    cache.add_to(spread.adder.sums);
  }

  /// `sums_at(row)` gives sums that only this thread adds to, or null.
  template <class SumsAt>
  void spread_all(int begin, int end, SumsAt sums_at) const {
    Batch batch;
    Copies copies;
    MeshSources sources = spread.sources;
    for (int first = begin; first < end; first += batch_size) {
      sources.particles = gather(first, end, copies);
      form_terms(sources, batch);
      add_terms(sources, batch, sums_at);
    }
  }

  /// The batch that starts at place `first` of the order.
  MeshParticles gather(int first, int end, Copies& copies) const {
    const MeshParticles all = spread.sources.particles;
    const int lanes = std::min(end - first, batch_size);
    if (runs.order == nullptr) {
      const auto& [x, y, z] = all.position;
      return {lanes, {x + first, y + first, z + first}, all.mass + first, all.box + first};
    }
    for (int lane = 0; lane < lanes; ++lane) {
      const int particle = runs.order[first + lane];
      for (int axis = 0; axis < 3; ++axis)
        copies.positions[axis][lane] = all.position[axis][particle];
      copies.masses[lane] = all.mass[particle];
      copies.boxes[lane] = all.box[particle];
      const int later = runs.order[std::min(first + lane + batch_size, end - 1)];
      for (int axis = 0; axis < 3; ++axis) prefetch(&all.position[axis][later]);
      prefetch(&all.mass[later]);
      prefetch(&all.box[later]);
    }
    const auto& [x, y, z] = copies.positions;
    return {lanes, {x.data(), y.data(), z.data()}, copies.masses.data(), copies.boxes.data()};
  }

  [[gnu::noinline]] void form_terms(const MeshSources& given, Batch& batch) const {
    const MeshSources sources = given;  // a local copy, which no store can alias
    const auto lanes = static_cast<int>(sources.particles.count);
    const double factor = spread.adder.factor();
    HALOBENCH_INDEPENDENT
    for (int lane = 0; lane < lanes; ++lane) {
      const MeshPoint point = batch.anchors.place(lane, sources, lane, Order);
      for_each_term<Order>(point, factor, [&](int i, int j, int k, double term) {
        const FixedPoint exact = FixedPoint::of_term(term);
        batch.lows[i + width * (j + width * k)][lane] = exact.low;
        batch.highs[i + width * (j + width * k)][lane] = exact.high;
      });
    }
  }

  template <class SumsAt>
  [[gnu::noinline]] void add_terms(const MeshSources& sources, const Batch& batch,
                                   SumsAt sums_at) const {
    const MeshSums sums = spread.adder.sums;
    Lanes<MeshStencil> stencils;
    Lanes<int> lanes_kept;
    int kept = 0;
    for (int lane = 0; lane < sources.particles.count; ++lane) {
      if (batch.anchors.fit(lane, sources, lane, spread.tally, stencils[kept])) {
        lanes_kept[kept++] = lane;
      }
    }
    for (int next = 0; next < kept + particles_ahead; ++next) {
      if (next < kept) {
        for_each_row(stencils[next], [&](int /*number*/, std::int64_t row) {
          prefetch(&sums.exact_sums[row]);
          if (Order > 0) prefetch(&sums.exact_sums[row + Order]);
        });
      }
      if (next < particles_ahead) continue;
      const int lane = lanes_kept[next - particles_ahead];
      for_each_row(stencils[next - particles_ahead], [&](int number, std::int64_t row) {
        FixedPoint* const own = sums_at(row);
        HALOBENCH_UNROLL
        for (int i = 0; i < width; ++i) {
          const int term = number * width + i;
          const FixedPoint more{batch.lows[term][lane], batch.highs[term][lane]};
          if (own != nullptr) {
            own[i].add(more);
          } else {
            sums.add<SharedWith::all>(row + i, more);
          }
        }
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
