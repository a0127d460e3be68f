#pragma once

#include <string>
#include <vector>

#include "halobench/grid/box.hpp"

namespace halobench::bench {

/// The cell boxes of an AMReX BoxArray, as `writeOn` or `<<` prints it, in one to three dimensions.
/// A box may be nodal only where `nodal` is. Throws InputError, naming the line.
std::vector<Box> parse_box_array(const std::string& text, const Flags3& nodal);

}  // namespace halobench::bench
