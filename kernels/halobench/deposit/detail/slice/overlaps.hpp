#pragma once

#include <Kokkos_Core.hpp>
#include <cstdint>
#include <cstring>
#include <vector>

#include "halobench/platform/launch.hpp"

namespace halobench::detail {

/// Tells which of some squares of `Width` cells overlap another. A square is named by its lowest
/// cell. Each cell of the grid has two bits, for one square and for a second.
template <int Width>
class Overlaps {
 public:
  void resize(const Kokkos::Array<int, 2>& cells) {
    row_stride_ = cells[0];
    bits_.resize(std::size_t{1} * cells[0] * cells[1] / cells_per_byte + sizeof(std::uint32_t));
  }

  /// Returns whether the square overlaps an earlier one.
  bool add(int lowest) {
    std::uint32_t met = 0;
    for_each_row(lowest, [&](std::uint32_t& word, std::uint32_t firsts) {
      met |= word & firsts;
      word |= (word & firsts) << 1 | firsts;
    });
    return met != 0;
  }

  /// Whether a square that was added overlaps another.
  bool has(int lowest) {
    std::uint32_t met = 0;
    for_each_row(lowest,
                 [&](std::uint32_t word, std::uint32_t firsts) { met |= word & firsts << 1; });
    return met != 0;
  }

  /// It may clear parts of other squares too.
  void clear(int lowest) {
    for_each_row(lowest, [](std::uint32_t& word, std::uint32_t /*firsts*/) { word = 0; });
  }

  [[nodiscard]] std::int64_t bytes() const { return std::ssize(bits_); }

 private:
  static constexpr unsigned cells_per_byte = 4;

  /// Calls `visit(word, firsts)`, where `firsts` has the first bit of each of the row's cells.
  template <class Visit>
  void for_each_row(int lowest, Visit visit) {
    constexpr std::uint32_t firsts = 0x5555'5555U >> (32 - 2 * Width);
    std::uint8_t* const bits = bits_.data();
    const unsigned stride = row_stride_;
    HALOBENCH_UNROLL
    for (unsigned j = 0; j < Width; ++j) {
      const unsigned cell = lowest + j * stride;
      std::uint32_t word = 0;
      std::memcpy(&word, &bits[cell / cells_per_byte], sizeof(word));
      visit(word, firsts << cell % cells_per_byte * 2);
      std::memcpy(&bits[cell / cells_per_byte], &word, sizeof(word));
    }
  }

  std::vector<std::uint8_t> bits_;
  int row_stride_ = 0;
};

}  // namespace halobench::detail
