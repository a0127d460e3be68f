#pragma once

#include <vector>

#include "core/suite.hpp"
#include "halobench/grid/field_shape.hpp"
#include "halobench/halo/options.hpp"

namespace halobench::bench {

/// A lower bound on a field over `cells` in boxes of up to `box_size`. Splits nothing.
double stored_bytes(const Index3& cells, const Index3& box_size, const FieldOptions& field);

/// One rank's field, and the most demanding of `exchanges` on it. Throws InputError.
Footprint field_footprint(const FieldShape& shape, const std::vector<HaloOptions>& exchanges);

}  // namespace halobench::bench
