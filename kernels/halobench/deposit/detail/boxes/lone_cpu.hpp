#pragma once

#include <algorithm>
#include <array>
#include <span>

#include "halobench/deposit/detail/boxes/job.hpp"
#include "halobench/deposit/detail/boxes/window.hpp"
#include "halobench/deposit/detail/task_cpu.hpp"

namespace halobench::detail {

template <class Physics, int Fastest = 0>
using CpuBoxWindow =
    BoxWindow<Physics, cpu_tuning::box_tile_shift[0], cpu_tuning::box_tile_shift[1],
              cpu_tuning::box_tile_shift[2], Fastest>;

/// The lock of plane `k` of a local box. The components of a box share their locks.
template <class Job>
int layer_of(const Job& job, int box, int k) {
  return job.sources.tiling.boxes[box].first_layer + k - job.sink.stored(box, 0).lo[2];
}

/// A CPU thread adds the particles of a nearly empty tile straight to the sink.
template <class Job>
class LoneBoxParticles {
  using Physics = typename Job::Physics;
  using Source = typename Job::Source;

 public:
  /// Holds the locks of all the planes that the tile reaches, until it is finished.
  LoneBoxParticles(const Binned<Job>& binned, const Task& task, LayerLocks& locks)
      : job_(binned), locks_(locks), tile_(binned.tiling.tile_at(task.tile)) {
    const CpuBoxWindow<Physics> window(tile_);
    const StoredBox& box = job_.sink.stored(tile_.box, 0);
    first_layer_ = layer_of(job_, tile_.box, std::max(window.lo[2], box.lo[2]));
    last_layer_ =
        layer_of(job_, tile_.box, std::min(window.lo[2] + window.extent(2) - 1, box.hi[2]));
    locks_.lock(first_layer_, last_layer_);
  }

  /// With no other thread at work.
  static void sum_all(const Binned<Job>& all) {
    const EachParticle<Job, SharedWith::none> add{all};
    for (int particle = 0; particle < all.sources.size(); ++particle) add(particle);
  }

  [[gnu::noinline]] void add(std::span<const Source> sources) {
    constexpr std::size_t ahead = Physics::components == 1 ? 6 : 1;
    const Job job = job_;  // local copies, which no store can alias
    typename Job::Largest largest = largest_;
    for (std::size_t next = 0; next < sources.size() + ahead; ++next) {
      if (next < sources.size()) fetch(job, sources[next]);
      if (next >= ahead)
        job.template add<SharedWith::none>(sources[next - ahead], tile_.box, largest);
    }
    largest_ = largest;
  }

  void finish() const {
    locks_.unlock(first_layer_, last_layer_);
    job_.note_magnitudes(largest_);
  }

 private:
  /// Prefetches both ends of the rows that a particle at rest would add to.
  KOKKOS_FORCEINLINE_FUNCTION void fetch(const Job& job, const Source& source) const {
    constexpr int length = Job::Factors::length;
    constexpr int is_nodal = Physics::components == 1 ? 0 : 1;
    std::array<int, 3> first{};
    for (int axis = 0; axis < 3; ++axis) {
      first[axis] = anchor_of(half_cells_of(source.position[axis]) + is_nodal, length - 1) -
                    shape_reach(length - 1);
    }
    for (int c = 0; c < Physics::components; ++c) {
      const StoredBox& box = job.sink.stored(tile_.box, c);
      const auto* const lowest = job.sink.place(c, box.offset);
      constexpr std::int64_t bytes = sizeof(*lowest);
      const std::int64_t from = box.at(first[0], first[1], first[2]) - box.offset;
      HALOBENCH_UNROLL
      for (int row = 0; row < length * length; ++row) {
        const std::int64_t at = from + row % length * box.stride[1] + row / length * box.stride[2];
        prefetch(lowest, at * bytes);
        if (length > 1) prefetch(lowest, (at + length - 1) * bytes);
      }
    }
  }

  const Job& job_;
  LayerLocks& locks_;
  BoxTiling::Tile tile_;
  int first_layer_ = 0;
  int last_layer_ = 0;
  typename Job::Largest largest_{};
};

}  // namespace halobench::detail
