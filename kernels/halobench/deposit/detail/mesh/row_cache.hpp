#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>

#include "halobench/deposit/detail/mesh/sums.hpp"

namespace halobench::detail {

/// A CPU thread's private sums for stencil rows that other threads add to as well. It keeps the
/// first rows that it meets. Crowded particles then cost atomics for each row, not for each
/// particle.
template <int Width>
class RowCache {
 public:
  /// For up to `rows` calls of `find`.
  explicit RowCache(std::int64_t rows)
      : size_(std::bit_ceil(static_cast<unsigned>(std::clamp<std::int64_t>(rows, ways, max_size)))),
        shift_(64 - std::countr_zero(size_)) {
    std::fill_n(offsets_.begin(), size_, none);
  }

  /// The sums of the row that starts at `offset`; null if others have taken its room.
  KOKKOS_FORCEINLINE_FUNCTION FixedPoint* find(std::int64_t offset) {
    constexpr std::uint64_t golden_ratio = 0x9E3779B97F4A7C15;
    const auto first = static_cast<unsigned>(offset * golden_ratio >> shift_);
    for (unsigned way = 0; way < ways; ++way) {
      const unsigned slot = first ^ way;
      if (offsets_[slot] == none) {
        offsets_[slot] = offset;
        rows_[slot] = {};
      }
      if (offsets_[slot] == offset) return rows_[slot].data();
    }
    return nullptr;
  }

  void add_to(const MeshSums& sums) const {
    for (unsigned slot = 0; slot < size_; ++slot) {
      if (offsets_[slot] == none) continue;
      for (int i = 0; i < Width; ++i) sums.add<SharedWith::all>(offsets_[slot] + i, rows_[slot][i]);
    }
  }

 private:
  using Row = std::array<FixedPoint, Width>;
  static constexpr unsigned ways = 2;
  static constexpr std::int64_t max_size =
      std::bit_floor(cpu_tuning::mesh_row_cache_bytes / (sizeof(Row) + 8));
  static constexpr std::int64_t none = -1;

  alignas(64) std::array<Row, max_size> rows_;
  std::array<std::int64_t, max_size> offsets_;
  unsigned size_;
  int shift_;
};

}  // namespace halobench::detail
