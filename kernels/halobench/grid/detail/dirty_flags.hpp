#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <string>

#include "halobench/platform/launch.hpp"

namespace halobench::detail {

/// A byte for each cell of a grid of exact sums, set where the cell has something to round. The
/// sums are read only there, so their cost follows the particles and not the grid. Owns nothing.
struct DirtyFlags {
  /// The most that are read at once.
  static constexpr int max_run = 64;

  std::uint8_t* bytes;

  /// All clear, and with room to read a run from any cell.
  static DeviceArray<std::uint8_t> allocate(const ExecutionSpace& space, const std::string& label,
                                            std::int64_t cells) {
    return DeviceArray<std::uint8_t>(Kokkos::view_alloc(space, label), cells + max_run);
  }

  /// Threads may set one flag together. A GPU's plain store of a byte touches no other.
  KOKKOS_FORCEINLINE_FUNCTION void set(std::int64_t cell) const {
    KOKKOS_IF_ON_DEVICE((bytes[cell] = 1;))
    KOKKOS_IF_ON_HOST((__atomic_store_n(&bytes[cell], 1, __ATOMIC_RELAXED);))
  }

  /// For cells that no other thread sets.
  void set_own(std::int64_t first, int count) const { std::memset(&bytes[first], 1, count); }

  KOKKOS_FORCEINLINE_FUNCTION void clear(std::int64_t cell) const { bytes[cell] = 0; }

  /// Calls `visit(step)` for each dirty cell `first + step`, with `step` below `count`.
  template <class Visit>
  KOKKOS_FORCEINLINE_FUNCTION void for_each(std::int64_t first, int count, Visit visit) const {
    if (count == 1) {
      if (bytes[first] != 0) visit(0);
      return;
    }
    for (std::uint64_t left = bits(first, count); left != 0; left &= left - 1) {
      visit(Kokkos::Experimental::countr_zero_builtin(left));
    }
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION std::uint64_t bits(std::int64_t first,
                                                               int count) const {
    static_assert(std::endian::native == std::endian::little);
    // The product gathers the lowest bit of every byte in its highest byte.
    constexpr std::uint64_t gatherer = 0x0102040810204080;
    std::uint64_t run = 0;
    for (int step = 0; step < count; step += 8) {
      std::uint64_t eight = 0;
      memcpy(&eight, &bytes[first + step], sizeof(eight));
      run |= eight * gatherer >> 56 << step;
    }
    return run & ~std::uint64_t{0} >> (max_run - count);
  }
};

}  // namespace halobench::detail
