#pragma once

#include <vector>

#include "halobench/grid/layout.hpp"

// The ways in which codes split the domain of level 0. Both throw InputError.
namespace halobench::bench {

/// As AMReX's AmrMesh does. While there are fewer boxes than ranks, it halves their longest side
/// that stays a multiple of the blocking factor.
std::vector<Box> split_for_ranks(const Domain& domain, const Index3& max_grid_size,
                                 const Index3& blocking_factor, int ranks);

/// As WarpX does for `warpx.numprocs`: where the cells do not divide evenly, the first boxes get
/// one more.
std::vector<Box> split_evenly(const Domain& domain, const Index3& counts);

}  // namespace halobench::bench
