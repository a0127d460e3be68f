#include "halobench/platform/spaces.hpp"

#include <sys/mman.h>

#include <cstdint>
#include <memory>

#include "halobench/platform/launch.hpp"

namespace halobench {

void advise_huge_pages([[maybe_unused]] void* data, [[maybe_unused]] std::size_t bytes) {
#ifdef MADV_HUGEPAGE
  constexpr std::size_t huge_page = std::size_t{2} << 20;
  if (std::align(huge_page, huge_page, data, bytes) != nullptr) {
    madvise(data, bytes / huge_page * huge_page, MADV_HUGEPAGE);
  }
#endif
}

void set_to_zero(const ExecutionSpace& space, const DeviceArray<double>& array) {
  // A kernel, not memset: on a CPU each thread then first touches the pages near its own work.
  double* const values = array.data();
  Kokkos::parallel_for(
      "halobench::set_to_zero", LongRange(space, 0, array.size()),
      KOKKOS_LAMBDA(std::int64_t at) { values[at] = 0; });
}

DeviceArray<double> allocate_zeros(const ExecutionSpace& space, const std::string& label,
                                   std::size_t size) {
  const DeviceArray<double> array = allocate<double>(space, label, size);
  set_to_zero(space, array);
  return array;
}

}  // namespace halobench
