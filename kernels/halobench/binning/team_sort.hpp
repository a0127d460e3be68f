#pragma once

#include <cstddef>
#include <cstdint>

#include "halobench/platform/spaces.hpp"

// A stable radix sort in Kokkos teams, for a GPU whose vendor's sort is not at hand, as under SYCL.
// It also runs on a CPU, slowly, where it is tested.
namespace halobench {

std::size_t team_sort_scratch_bytes(int count, int bits);

/// Sorts pairs by the lowest `bits` of their keys, from the first two arrays into the last two.
/// Higher bits must be zero. Overwrites the first two arrays.
void team_sort_pairs(const ExecutionSpace& space, std::uint32_t* keys, int* values,
                     std::uint32_t* sorted_keys, int* sorted_values, int count, int bits,
                     void* scratch);

}  // namespace halobench
