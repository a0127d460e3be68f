#pragma once

#include <algorithm>
#include <array>
#include <span>

#include "halobench/deposit/detail/slice/direct.hpp"
#include "halobench/deposit/detail/slice/window_cpu.hpp"
#include "halobench/deposit/detail/task_cpu.hpp"

namespace halobench::detail {

/// The anchors from `lo` to below `end`.
struct AnchorRange {
  Kokkos::Array<int, 2> lo{};
  Kokkos::Array<int, 2> end{};

  [[nodiscard]] bool holds(const Kokkos::Array<int, 2>& anchor) const {
    return all_hold(anchor[0] >= lo[0], anchor[0] < end[0], anchor[1] >= lo[1], anchor[1] < end[1]);
  }
};

/// A CPU thread adds particles to the sink one by one, where they are too few to repay a tile's
/// window.
template <class Job>
class LoneParticles {
  using Physics = typename Job::Physics;
  using Sink = typename Job::Sink;
  static constexpr int order = Job::order;
  using Cell = PackedCell<Sink, order, Physics::moment_count>;
  using Window = CpuWindow<Sink, order, Cell, 1, 1>;
  using Particle = typename Job::Source;

 public:
  /// Takes `locks` for each particle whose stencil another task may reach.
  LoneParticles(const Binned<Job>& binned, const Task& task, LayerLocks& locks)
      : LoneParticles(binned) {
    locks_ = &locks;
    constexpr int overlap = order + 2 * Sink::margin;
    const auto corner = binned.tiling.first_anchor(task.tile);
    for (int axis = 0; task.is_alone && axis < 2; ++axis) {
      own_.lo[axis] = corner[axis] + overlap;
      own_.end[axis] = corner[axis] + (1 << binned.tiling.shape.shift[axis]) - overlap;
    }
  }

  /// With no other thread at work.
  static void sum_all(const Binned<Job>& all) {
    LoneParticles lone(all);
    const int count = all.sources.size();
    for (int first = 0; first < count; first += chunk_size) {
      add_piece_to(lone, all, {first / chunk_size, ~0U >> std::max(first + chunk_size - count, 0)});
    }
    lone.finish();
  }

  [[gnu::noinline]] void add(std::span<const Particle> particles) {
    constexpr std::size_t ahead = 2;
    const Locator locator = sources_.locator;  // a local copy, which no store can alias
    const Sink sink = sink_;
    const auto anchor_of = [&](std::size_t at) -> Kokkos::Array<int, 2> {
      return {locator.anchor(0, particles[at].position[0], order),
              locator.anchor(1, particles[at].position[1], order)};
    };
    for (std::size_t next = 0; next < particles.size() + ahead; ++next) {
      if (next < particles.size()) typename Window::Reach(locator, anchor_of(next)).prefetch(sink);
      if (next < ahead) continue;
      const Particle& particle = particles[next - ahead];
      const auto anchor = anchor_of(next - ahead);
      LayerLocks* const locks = own_.holds(anchor) ? nullptr : locks_;
      if constexpr (Sink::margin > 0) {
        add_directly(particle, locator, sink, locks);
      } else {
        add_through_window(particle, {locator, anchor}, anchor, sink, locks);
      }
    }
  }

  void finish() const { Cell::note_magnitudes(adder_, sources_.tally); }

 private:
  explicit LoneParticles(const Job& job)
      : adder_(Cell::adder_for(job.sink)), sources_(job.sources), sink_(job.sink) {}

  /// With derivatives, a lone particle is cheaper to add directly than through a window.
  KOKKOS_FORCEINLINE_FUNCTION static void add_directly(const Particle& particle,
                                                       const Locator& locator, const Sink& sink,
                                                       LayerLocks* locks) {
    using Stencil = DirectStencil<Physics, order>;
    const typename Stencil::Axis x(locator, 0, particle.position[0]);
    const typename Stencil::Axis y(locator, 1, particle.position[1]);
    HALOBENCH_UNROLL
    for (int j = 0; j < Stencil::width; ++j) {
      if (locks != nullptr) locks->lock(y.first + j);
      Stencil::template add_row<SharedWith::none>(sink.physics, particle.moments, x, y, j,
                                                  sink.planes,
                                                  x.first + (y.first + j) * locator.stored[0]);
      if (locks != nullptr) locks->unlock(y.first + j);
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION void add_through_window(const Particle& particle,
                                                      const typename Window::Reach& reach,
                                                      const Kokkos::Array<int, 2>& anchor,
                                                      const Sink& sink, LayerLocks* locks) {
    typename Cell::Padded moments;
    Cell::pad(particle.moments, moments);
    Window window;
    adder_.template add<Window::pitch>(
        Cell::to_packs(moments), shape_weights<order>(particle.position[0], anchor[0]),
        shape_weights<order>(particle.position[1], anchor[1]), window.at(Window::offset_of(0, 0)));
    window.empty_into(sink, reach, locks);
  }

  typename Cell::Adder adder_;
  const Sources<Physics>& sources_;
  const Sink& sink_;
  LayerLocks* locks_ = nullptr;
  AnchorRange own_;
};

}  // namespace halobench::detail
