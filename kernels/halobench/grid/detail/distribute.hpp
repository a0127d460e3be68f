#pragma once

#include <span>
#include <vector>

#include "halobench/grid/box.hpp"

namespace halobench::detail {

/// The rank of each box: equal shares of the cells along a Morton curve, to within one box.
std::vector<int> distribute(std::span<const Box> boxes, int ranks);

}  // namespace halobench::detail
