#pragma once

#include <functional>
#include <span>

#include "halobench/grid/box.hpp"

namespace halobench::detail {

using CellVisitor = std::function<void(const Box& cell, std::span<const int> covering)>;

/// Cuts the union of `boxes` into cells that no face of a box crosses. Visits them in memory order,
/// with the rising positions in `boxes` of those that cover each. No box may be empty.
void partition(std::span<const Box> boxes, const CellVisitor& visit);

}  // namespace halobench::detail
