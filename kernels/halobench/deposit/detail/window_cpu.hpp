#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <cstdint>
#include <cstring>
#include <thread>

#include "halobench/deposit/detail/locator.hpp"
#include "halobench/deposit/detail/sinks.hpp"
#include "halobench/deposit/detail/target.hpp"

namespace halobench::detail {

/// Lets one CPU thread at a time add to a row of a grid. Rows share a lock only with their
/// neighbours, so threads that work far apart never pass one back and forth.
class RowLocks {
 public:
  explicit RowLocks(int rows) : locks_per_row_(static_cast<double>(count) / rows) {}

  void lock(int row) {
    while (flag_of(row).test_and_set(std::memory_order_acquire)) std::this_thread::yield();
  }
  void unlock(int row) { flag_of(row).clear(std::memory_order_release); }

 private:
  static constexpr int count = 512;
  struct alignas(64) Lock {
    std::atomic_flag is_taken;
  };

  std::atomic_flag& flag_of(int row) {
    return locks_[static_cast<int>(row * locks_per_row_)].is_taken;
  }

  std::array<Lock, count> locks_;
  double locks_per_row_;
};

// A pack is a short CPU vector, as GCC and Clang have them. Left to find these by themselves,
// compilers vectorize across the cells of a stencil and lose half the speed.
#ifdef __AVX__
inline constexpr int widest_pack = 4;
#else
inline constexpr int widest_pack = 2;
#endif

/// Even a single value gets a pack. Otherwise compilers pair up scalars in ways that stall the next
/// particle.
constexpr int pack_width_for(int values) {
  return values <= 2 ? 2 : widest_pack;
}

template <class T, int Width>
struct PackOf {
  // NOLINTNEXTLINE(modernize-use-using): GCC drops the attribute from an alias
  typedef T Type __attribute__((vector_size(sizeof(T) * Width)));
};

template <class T, int Width>
using Pack = typename PackOf<T, Width>::Type;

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
                                              RowLocks* locks) const {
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
