#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>

#include "halobench/binning/binner.hpp"
#include "halobench/deposit/detail/mesh/runs.hpp"
#include "halobench/deposit/detail/mesh/sources.hpp"
#include "halobench/deposit/detail/tally.hpp"

namespace halobench::detail {

/// Deals the particles to CPU threads. If they come box by box, and few boxes would be split
/// between threads, it keeps their order. Otherwise it cuts the field's storage into equal
/// stretches, and sorts the particles by the stretch in which their stencils start.
class RunSorter {
 public:
  explicit RunSorter(const FieldShape& shape)
      : shift_(static_cast<int>(
            std::bit_width(static_cast<std::uint64_t>(shape.size()) / cpu_tuning::mesh_sort_bins))),
        stretches_(static_cast<int>(shape.size() >> shift_) + 1) {
    for (const int box : shape.local_boxes()) {
      const BoxStorage& storage = shape.storage(box);
      diagonal_ = std::max(diagonal_, 1 + storage.row_stride + storage.plane_stride);
    }
  }

  /// Particles that cannot deposit are either left in the runs, or dropped and counted in `tally`.
  /// The result lasts until the next call.
  template <int Order>
  Runs sort(const ExecutionSpace& space, const MeshSources& sources, const TallyView& tally,
            bool is_by_box) {
    const auto count = static_cast<int>(sources.particles.count);
    if (space.concurrency() == 1 || count <= cpu_tuning::mesh_serial_particles) return {1, count};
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
  static constexpr int batch = 64;

  template <int Order>
  struct FindStretches {
    MeshSources sources;
    TallyView tally;
    int* keys;
    int shift;

    void operator()(int number) const {
      const FindStretches own = *this;  // a local copy, which no store can alias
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
