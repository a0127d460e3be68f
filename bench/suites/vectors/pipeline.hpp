#pragma once

#include <cstdint>

#include "halobench/memory/vector.hpp"
#include "suites/vectors/arithmetic.hpp"

// A stand-in for a Manifold Boolean, with its pattern of allocations and host phases. The steps are
// in docs/memory.md.
namespace halobench::bench::pipeline {

Vector<Record> make_input(VectorSpace& space, int n);

/// Returns the checksum, and leaves new records that another run can start from.
std::uint64_t run(VectorSpace& space, Vector<Record>& records);

/// The checksum of a run on the input, by plain loops over std::vector.
std::uint64_t reference_checksum(int n);

}  // namespace halobench::bench::pipeline
