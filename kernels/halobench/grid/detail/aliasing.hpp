#pragma once

#include <vector>

#include "halobench/grid/field_shape.hpp"

namespace halobench::detail {

/// The first `components` of a box.
struct StoredValues {
  BoxStorage storage;
  int components = 1;
};

/// Throws InputError if two boxes share an address. All offsets must count from one origin. Boxes
/// may interleave, as parts of one larger array do.
void require_separate_memory(std::vector<StoredValues> boxes);

}  // namespace halobench::detail
