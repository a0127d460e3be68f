#pragma once

#include <algorithm>
#include <array>
#include <bit>

#include "halobench/deposit/detail/boxes/lone_cpu.hpp"
#include "halobench/deposit/detail/boxes/stencils_cpu.hpp"
#include "halobench/deposit/detail/task_cpu.hpp"

namespace halobench::detail {

/// A CPU thread's sums of one tile of a box. It takes particles in groups of a cache line. Those of
/// a group that mostly lies in other tiles wait in a queue, to make full groups. So do the few
/// whose stencil moved in the step, and is wider. With `IsPublished` it takes one term at a time,
/// as WarpX does.
template <class BoxJob, bool IsPublished>
class BoxTileSums {
  using Physics = typename BoxJob::Physics;
  using Sink = typename BoxJob::Sink;
  using Source = typename BoxJob::Source;
  using Factors = typename BoxJob::Factors;
  using Window = CpuBoxWindow<Physics, IsPublished ? 0 : 1>;
  template <int Width>
  using Group = StencilGroup<BoxJob, Window, Width>;
  static constexpr int components = Physics::components;
  static constexpr int group = particles_per_line;
  static constexpr std::uint32_t all_lanes = (1U << group) - 1;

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
      int first = 0;
      for (; first < lanes; first += group) {
        wanted.fetch(first, first + group);
        const std::uint32_t members = piece.members >> first & all_lanes;
        if (std::popcount(members) > group / 2) {
          add_group<Factors::length>(batch, first, members);
        } else {
          enqueue<Factors::length>(batch, first, members);
        }
      }
      wanted.fetch(first, chunk_size);
    }
  }

  void empty(LayerLocks& locks) {
    if constexpr (!IsPublished) {
      add_queue<Factors::length>();
      add_queue<Factors::width>();
    }
    typename Job::Largest largest{};
    HALOBENCH_UNROLL
    for (int c = 0; c < components; ++c) {
      empty_component(c, locks);
      largest[c] = std::ranges::max(largest_[c]);
    }
    job_.note_magnitudes(largest);
  }

 private:
  struct Queue {
    Batch batch{};
    int count = 0;
  };

  /// Adds the `members` of the lanes from `first` on. A group at a time, so that its factors leave
  /// L1 to the window.
  template <int Width>
  KOKKOS_FORCEINLINE_FUNCTION void add_group(const Batch& batch, int first, std::uint32_t members) {
    Group<Width> stencils;
    const std::uint32_t too_wide = stencils.form(job_, window_, batch, first, members, largest_);
    stencils.template add_to<plane_size>(words_.data(), members & ~too_wide);
    if constexpr (Width < Factors::width) enqueue<Factors::width>(batch, first, too_wide);
  }

  template <int Width>
  KOKKOS_FORCEINLINE_FUNCTION void enqueue(const Batch& batch, int first, std::uint32_t members) {
    Queue& queue = queues_[Width - Factors::length];
    for (; members != 0; members &= members - 1) {
      queue.batch.set(queue.count++, batch.get(first + std::countr_zero(members)));
      if (queue.count == chunk_size) add_queue<Width>();
    }
  }

  template <int Width>
  [[gnu::noinline]] void add_queue() {
    Queue& queue = queues_[Width - Factors::length];
    for (int first = 0; first < queue.count; first += group) {
      add_group<Width>(queue.batch, first, all_lanes >> std::max(first + group - queue.count, 0));
    }
    queue.count = 0;
  }

  KOKKOS_FORCEINLINE_FUNCTION void add_term_by_term(const Source& source) {
    HALOBENCH_UNROLL
    for (int c = 0; c < components; ++c) {
      const Factors factors = job_.sources.physics.factors(source, c);
      double* const lowest = &words_[c * plane_size + window_.offset_of(c, factors.first)];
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
            more[word] = words_[(c * Sink::words + word) * plane_size + from + i * step];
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
  static constexpr int plane_size = (Window::volume + 2 * widest_pack + 7) / 8 * 8;

  alignas(64)
      std::array<typename Sink::Word, std::size_t{components} * Sink::words * plane_size> words_{};
  std::array<Queue, Factors::width - Factors::length + 1> queues_;  ///< by width
  typename Group<Factors::length>::Largest largest_{};
  const Job& job_;
  BoxTiling::Tile tile_;
  Window window_;
};

}  // namespace halobench::detail
