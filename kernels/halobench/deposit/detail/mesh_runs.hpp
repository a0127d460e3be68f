#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstdlib>

#include "halobench/binning/binner.hpp"
#include "halobench/deposit/detail/mesh_sources.hpp"
#include "halobench/deposit/detail/tally.hpp"

namespace halobench::detail {

/// Particles in the order of their zones, cut into a run for each CPU thread. Owns nothing.
struct Runs {
  /// Places in the order. No other run reaches the stencils from `own_begin` to `own_end`.
  struct Run {
    int begin;
    int own_begin;
    int own_end;
    int end;
  };

  int count = 1;
  int particles = 0;
  const int* zone_of = nullptr;  ///< needed only for several runs
  int reach = 0;                 ///< stencils in zones further apart never meet
  const int* order = nullptr;    ///< null for the order that they came in

  Run operator[](int number) const {
    const int begin = start_of(number);
    const int end = start_of(number + 1);
    const int own_begin = begin == 0 ? 0 : first_from(zone_at(begin - 1) + reach + 1, begin, end);
    const int own_end = end == particles ? end : first_from(zone_at(end) - reach, own_begin, end);
    return {begin, own_begin, own_end, end};
  }

  /// Whether sorting would cost more than the atomics that it saves.
  [[nodiscard]] bool shares_little() const {
    for (int number = 0; number < count; ++number) {
      const Run run = (*this)[number];
      if (run.own_end - run.own_begin < (run.end - run.begin) / 4 * 3) return false;
    }
    return true;
  }

 private:
  /// A run that is a little longer costs less than sharing a zone.
  [[nodiscard]] int start_of(int number) const {
    const auto even = static_cast<int>(std::int64_t{particles} * number / count);
    if (even == 0 || even == particles) return even;
    const int before = first_from(zone_at(even), 0, even);
    const int after = first_from(zone_at(even) + 1, even, particles);
    const int nearest = even - before <= after - even ? before : after;
    return std::abs(nearest - even) <= particles / count / 3 ? nearest : even;
  }

  [[nodiscard]] std::int64_t zone_at(int place) const {
    return zone_of[order == nullptr ? place : order[place]];
  }

  /// The first place in `zone` or past it, or else `end`.
  [[nodiscard]] int first_from(std::int64_t zone, int begin, int end) const {
    while (begin < end) {
      const int middle = begin + (end - begin) / 2;
      if (zone_at(middle) < zone) {
        begin = middle + 1;
      } else {
        end = middle;
      }
    }
    return begin;
  }
};

/// Zones are boxes, if the particles come box by box and the threads then share little. Otherwise
/// it sorts them by the stretch of the field's storage in which their stencils start.
class RunSorter {
 public:
  explicit RunSorter(const FieldShape& shape)
      : shift_(static_cast<int>(
            std::bit_width(static_cast<std::uint64_t>(shape.size()) / max_stretches))),
        stretches_(static_cast<int>(shape.size() >> shift_) + 1) {
    for (const int box : shape.local_boxes()) {
      const BoxStorage& storage = shape.storage(box);
      diagonal_ = std::max(diagonal_, 1 + storage.row_stride + storage.plane_stride);
    }
  }

  /// Those that it leaves out, it has counted in `tally`. The result lasts until the next call.
  template <int Order>
  Runs sort(const ExecutionSpace& space, const MeshSources& sources, const TallyView& tally,
            bool is_by_box) {
    const auto count = static_cast<int>(sources.particles.count);
    if (space.concurrency() == 1 || count <= max_serial_particles) return {1, count};
    const Runs by_box{space.concurrency(), count, sources.particles.box};
    if (is_by_box && by_box.shares_little()) return by_box;
    int* const keys = keys_.reserve(space, count);
    Kokkos::parallel_for("halobench::mesh::find_stretches",
                         Range(space, 0, (count - 1) / batch + 1),
                         FindStretches<Order>{sources, tally, keys, shift_});
    const Bins bins = binner_.run(space, keys, count, stretches_);
    space.fence("halobench::mesh::sort");
    const int reach = Order == 0 ? 0 : static_cast<int>(Order * diagonal_ >> shift_) + 1;
    return {space.concurrency(), bins.starts[stretches_], keys, reach, bins.order};
  }

  [[nodiscard]] std::int64_t bytes() const { return keys_.bytes() + binner_.workspace_bytes(); }

 private:
  static constexpr int max_stretches = 2048;
  static constexpr int max_serial_particles = 2048;
  static constexpr int batch = 64;

  template <int Order>
  struct FindStretches {
    MeshSources sources;
    TallyView tally;
    int* keys;
    int shift;

    void operator()(int number) const {
      const FindStretches own = *this;  // which no store below can alias
      const int first = number * batch;
      const int lanes = std::min(static_cast<int>(sources.particles.count) - first, batch);
      Anchors<batch> anchors;
      for (int lane = 0; lane < lanes; ++lane)
        anchors.place(lane, own.sources, first + lane, Order);
      for (int lane = 0; lane < lanes; ++lane) {
        MeshStencil stencil{};
        const bool deposits = anchors.fit(lane, own.sources, first + lane, own.tally, stencil);
        own.keys[first + lane] = deposits ? static_cast<int>(stencil.lowest >> own.shift) : -1;
      }
    }
  };

  int shift_;
  int stretches_;
  std::int64_t diagonal_ = 0;  ///< the longest step in storage by one cell along every axis
  Workspace<int> keys_{"halobench::mesh::stretches"};
  Binner binner_;
};

}  // namespace halobench::detail
