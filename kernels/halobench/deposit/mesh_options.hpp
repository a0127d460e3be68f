#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "halobench/platform/tuning.hpp"

namespace halobench {

/// docs/deposition.md defines each.
enum class MeshMethod : std::uint8_t { atomic, reproducible };

struct MeshOptions {
  MeshMethod method = MeshMethod::reproducible;
  int shape_order = 1;  ///< 1 is cloud-in-cell
  /// The positions of the domain's corners.
  std::array<double, 3> lo{0, 0, 0};
  std::array<double, 3> hi{1, 1, 1};
  /// False leaves each box with only its own particles' sums.
  bool sum_boundary = true;
  /// Without it, the device's own.
  std::optional<Schedule> schedule{};
};

}  // namespace halobench
