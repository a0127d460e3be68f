#pragma once

#include <cstdint>

namespace halobench {

inline constexpr int max_binned_items = INT32_MAX - 4095;
inline constexpr int max_bins = 1 << 28;

/// docs/memory.md defines each.
enum class BinningMethod : std::uint8_t { serial, ticket, stable };

}  // namespace halobench
