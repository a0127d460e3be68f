#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>

#include "halobench/deposit/detail/layer_locks.hpp"
#include "halobench/deposit/detail/packs.hpp"
#include "halobench/deposit/detail/slice/locator.hpp"
#include "halobench/deposit/detail/slice/sinks.hpp"
#include "halobench/deposit/detail/slice/target.hpp"

namespace halobench::detail {

/// How a CPU holds one cell's moments: side by side, so that one vector add serves them all.
template <class Sink, int Order, int MomentCount>
struct PackedCell {
  static constexpr int moment_count = MomentCount;
  static constexpr int width = pack_width_for(MomentCount);
  static constexpr int packs = (MomentCount - 1) / width + 1;
  static constexpr int padded_count = packs * width;
  static constexpr int bytes = padded_count * Sink::words * sizeof(double);

  using Word = Pack<typename Sink::Word, width>;
  using Adder = Spreader<Sink, Order, Pack<double, width>, Word, packs>;
  using Padded = std::array<double, padded_count>;

  KOKKOS_FORCEINLINE_FUNCTION static void pad(const Doubles<MomentCount>& moments, Padded& padded) {
    for (int m = 0; m < padded_count; ++m) padded[m] = m < MomentCount ? moments[m] : 0;
  }

  static Adder adder_for(const Sink& sink) {
    Padded factors{};
    for (int m = 0; m < MomentCount; ++m) factors[m] = sink.factor(m);
    return Adder(to_packs(factors));
  }

  static void note_magnitudes(const Adder& adder, const TallyView& tally) {
    const auto largest = std::bit_cast<Padded>(adder.largest());
    for (int m = 0; Sink::is_scaled && m < MomentCount; ++m) tally.note_magnitude(m, largest[m]);
  }

  KOKKOS_FORCEINLINE_FUNCTION static typename Adder::Reals to_packs(const Padded& values) {
    typename Adder::Reals packed;
    for (int m = 0; m < packs; ++m) std::memcpy(&packed[m], &values[m * width], sizeof(Word));
    return packed;
  }
};

/// The sums of the particles whose anchors lie in a patch of `Width` by `Height`.
template <class Sink, int Order, class Cell, int Width, int Height>
class CpuWindow {
  static constexpr int border = 2 * Sink::margin;

 public:
  static constexpr int pitch = Width + Order + 2 * border;
  static constexpr int area = pitch * (Height + Order + 2 * border);

  /// The stored cells that a window with its first anchor at `corner` adds to.
  struct Reach {
    Reach(const Locator& locator, const Kokkos::Array<int, 2>& corner)
        : row_stride(locator.stored[0]),
          first_i(locator.first_cell(corner[0], Order) - Sink::margin),
          first_j(locator.first_cell(corner[1], Order) - Sink::margin),
          width(extent(Width, locator.anchors(0, Order) - corner[0])),
          height(extent(Height, locator.anchors(1, Order) - corner[1])) {}

    static int extent(int anchors, int anchors_left) {
      return (anchors == 1 ? 1 : std::min(anchors, anchors_left)) + Order + border;
    }
    [[nodiscard]] int start_of(int j) const { return first_i + (first_j + j) * row_stride; }

    void prefetch(const Sink& sink) const {
      for (int j = 0; j < height; ++j) sink.prefetch_cells(start_of(j), start_of(j) + width - 1);
    }

    int row_stride;
    int first_i;
    int first_j;
    int width;
    int height;
  };

  /// Where the stencil of the anchor (i, j) starts, both counted from the corner.
  static constexpr int offset_of(int i, int j) {
    return ((j + border) * pitch + i + border) * Cell::Adder::cell_size;
  }
  typename Cell::Word* at(int offset) { return &words_[offset]; }

  /// `locks` may be null if no other thread adds to these cells.
  KOKKOS_FORCEINLINE_FUNCTION void empty_into(Sink sink, const Reach& reach,
                                              LayerLocks* locks) const {
    for (int j = 0; j < reach.height; ++j) {
      // A pack may be read as its elements.
      const auto* const row = reinterpret_cast<const typename Sink::Word*>(
          &words_[offset_of(-Sink::margin, j - Sink::margin)]);
      const int start = reach.start_of(j);
      const int width = reach.width;
      if (locks != nullptr) locks->lock(reach.first_j + j);
      HALOBENCH_INDEPENDENT
      for (int i = 0; i < width; ++i) {
        if constexpr (Sink::is_scaled && Height > 1) sink.prefetch_next_row(start + i);
        sink.template add<SharedWith::none, 0, Cell::moment_count>(
            start + i, [&](int word, int m, int di, int dj) {
              return row[((i + di + dj * pitch) * Sink::words + word) * Cell::padded_count + m];
            });
      }
      if (locks != nullptr) locks->unlock(reach.first_j + j);
    }
  }

 private:
  alignas(64) std::array<typename Cell::Word, std::size_t{area} * Cell::Adder::cell_size> words_{};
};

}  // namespace halobench::detail
