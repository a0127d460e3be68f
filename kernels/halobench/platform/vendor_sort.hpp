#pragma once

#include <cstddef>
#include <cstdint>

#include "halobench/platform/spaces.hpp"

// CUB's or rocPRIM's stable radix sort. Only a CUDA or HIP build defines these.
namespace halobench {

std::size_t vendor_sort_scratch_bytes(int count, int bits);

/// Sorts pairs by the lowest `bits` of their keys, from the first two arrays into the last two.
void vendor_sort_pairs(const ExecutionSpace& space, const std::uint32_t* keys, const int* values,
                       std::uint32_t* sorted_keys, int* sorted_values, int count, int bits,
                       void* scratch);

}  // namespace halobench
