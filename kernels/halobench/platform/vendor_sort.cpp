#include "halobench/platform/vendor_sort.hpp"

#include "halobench/platform/detail/gpu_api.hpp"

#ifdef KOKKOS_ENABLE_CUDA
#include <cub/device/device_radix_sort.cuh>
#else
#include <rocprim/device/device_radix_sort.hpp>
#endif

namespace halobench {
namespace {

/// With no scratch, it only sets `bytes`.
void sort_pairs(void* scratch, std::size_t& bytes, const std::uint32_t* keys, const int* values,
                std::uint32_t* sorted_keys, int* sorted_values, int count, int bits,
                HALOBENCH_GPU(Stream_t) stream) {
#ifdef KOKKOS_ENABLE_CUDA
  detail::require_success(cub::DeviceRadixSort::SortPairs(scratch, bytes, keys, sorted_keys, values,
                                                          sorted_values, count, 0, bits, stream));
#else
  detail::require_success(rocprim::radix_sort_pairs(scratch, bytes, keys, sorted_keys, values,
                                                    sorted_values, count, 0, bits, stream));
#endif
}

}  // namespace

std::size_t vendor_sort_scratch_bytes(int count, int bits) {
  std::size_t bytes = 0;
  sort_pairs(nullptr, bytes, nullptr, nullptr, nullptr, nullptr, count, bits, nullptr);
  return bytes;
}

void vendor_sort_pairs(const ExecutionSpace& space, const std::uint32_t* keys, const int* values,
                       std::uint32_t* sorted_keys, int* sorted_values, int count, int bits,
                       void* scratch) {
  std::size_t bytes = vendor_sort_scratch_bytes(count, bits);
  sort_pairs(scratch, bytes, keys, values, sorted_keys, sorted_values, count, bits,
             detail::stream_of(space));
}

}  // namespace halobench
