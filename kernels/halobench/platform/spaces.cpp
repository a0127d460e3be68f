#include "halobench/platform/spaces.hpp"

#include <sys/mman.h>

#include <cstdint>
#include <memory>

namespace halobench {
namespace {

/// Only advice: where the kernel declines, the pages stay small.
void advise_huge_pages([[maybe_unused]] void* data, [[maybe_unused]] std::size_t bytes) {
#ifdef MADV_HUGEPAGE
  constexpr std::size_t huge_page = std::size_t{2} << 20;
  if (std::align(huge_page, huge_page, data, bytes) != nullptr) {
    madvise(data, bytes / huge_page * huge_page, MADV_HUGEPAGE);
  }
#endif
}

}  // namespace

DeviceArray<double> allocate_zeros(const ExecutionSpace& space, const std::string& label,
                                   std::size_t size) {
  const DeviceArray<double> array(Kokkos::view_alloc(space, Kokkos::WithoutInitializing, label),
                                  size);
  if (!on_gpu) advise_huge_pages(array.data(), size * sizeof(double));
  // A kernel, not memset: on a CPU each thread then first touches the pages near its own work.
  Kokkos::parallel_for(
      "halobench::allocate::zero",
      Kokkos::RangePolicy<ExecutionSpace, Kokkos::IndexType<std::int64_t>>(space, 0, size),
      KOKKOS_LAMBDA(std::int64_t at) { array(at) = 0; });
  return array;
}

}  // namespace halobench
