#pragma once

#include "halobench/memory/design.hpp"
#include "halobench/platform/spaces.hpp"

namespace halobench {

/// Times a small step, and the wait for its result, in each way at doubling sizes. Takes a few
/// milliseconds.
Crossovers measure_crossovers(const ExecutionSpace& space);

}  // namespace halobench
