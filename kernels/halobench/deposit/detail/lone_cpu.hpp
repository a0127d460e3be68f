#pragma once

#include <algorithm>
#include <array>
#include <span>

#include "halobench/deposit/detail/direct.hpp"
#include "halobench/deposit/detail/tile_bins.hpp"
#include "halobench/deposit/detail/window_cpu.hpp"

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
template <class Physics, int Order, class Sink>
class LoneParticles {
  using Cell = PackedCell<Sink, Order, Physics::moment_count>;
  using Window = CpuWindow<Sink, Order, Cell, 1, 1>;
  using Particle = Source<Physics::moment_count>;

 public:
  /// Takes `locks` for each particle outside `own`, whose stencil another thread may reach.
  LoneParticles(const Sources<Physics>& sources, const Sink& sink, RowLocks* locks,
                const AnchorRange& own)
      : adder_(Cell::adder_for(sink)), sources_(sources), sink_(sink), locks_(locks), own_(own) {}

  /// With no other thread at work.
  static void sum_all(const Sources<Physics>& sources, const Sink& sink) {
    LoneParticles lone(sources, sink, nullptr, {});
    const auto count = static_cast<int>(sources.particles.count);
    for (int first = 0; first < count; first += chunk_size) {
      lone.add_piece({first / chunk_size, ~0U >> std::max(first + chunk_size - count, 0)});
    }
    lone.finish();
  }

  [[gnu::noinline]] void add_piece(Piece piece) {
    std::array<Particle, chunk_size> loaded;
    std::size_t count = 0;
    for (; piece.members != 0; piece.members &= piece.members - 1) {
      const int particle = piece.owner * chunk_size + piece.lowest();
      if (sources_.load(particle, loaded[count])) {
        ++count;
      } else {
        sources_.count_refusal(particle);
      }
    }
    add_copies({loaded.data(), count});
  }

  [[gnu::noinline]] void add_copies(std::span<const Particle> particles) {
    constexpr std::size_t ahead = 2;
    const Locator locator = sources_.locator;  // a local copy, which no store can alias
    const Sink sink = sink_;
    const auto anchor_of = [&](std::size_t at) -> Kokkos::Array<int, 2> {
      return {locator.anchor(0, particles[at].position[0], Order),
              locator.anchor(1, particles[at].position[1], Order)};
    };
    for (std::size_t next = 0; next < particles.size() + ahead; ++next) {
      if (next < particles.size()) typename Window::Reach(locator, anchor_of(next)).prefetch(sink);
      if (next < ahead) continue;
      const Particle& particle = particles[next - ahead];
      const auto anchor = anchor_of(next - ahead);
      RowLocks* const locks = own_.holds(anchor) ? nullptr : locks_;
      if constexpr (Sink::margin > 0) {
        add_directly(particle, locator, sink, locks);
      } else {
        add_through_window(particle, {locator, anchor}, anchor, sink, locks);
      }
    }
  }

  void finish() const { Cell::note_magnitudes(adder_, sources_.tally); }

 private:
  /// With derivatives, a lone particle is cheaper to add directly than through a window.
  KOKKOS_FORCEINLINE_FUNCTION static void add_directly(const Particle& particle,
                                                       const Locator& locator, const Sink& sink,
                                                       RowLocks* locks) {
    using Stencil = DirectStencil<Physics, Order>;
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
                                                      const Sink& sink, RowLocks* locks) {
    typename Cell::Padded moments;
    Cell::pad(particle.moments, moments);
    Window window;
    adder_.template add<Window::pitch>(
        Cell::to_packs(moments), shape_weights<Order>(particle.position[0], anchor[0]),
        shape_weights<Order>(particle.position[1], anchor[1]), window.at(Window::offset_of(0, 0)));
    window.empty_into(sink, reach, locks);
  }

  typename Cell::Adder adder_;
  const Sources<Physics>& sources_;
  const Sink& sink_;
  RowLocks* locks_;
  AnchorRange own_;
};

}  // namespace halobench::detail
