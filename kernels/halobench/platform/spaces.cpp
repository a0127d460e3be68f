#include "halobench/platform/spaces.hpp"

#include <sys/mman.h>

#include <cstdint>
#include <memory>

#include "halobench/platform/launch.hpp"

namespace halobench {
namespace {

void advise_whole_huge_pages(void* data, std::size_t bytes, int advice) {
  if (std::align(huge_page_bytes, huge_page_bytes, data, bytes) != nullptr) {
    madvise(data, bytes / huge_page_bytes * huge_page_bytes, advice);
  }
}

// A kernel, not memset: on a CPU each thread then first touches the pages near its own work.
template <class Word>
void set_words_to_zero(const ExecutionSpace& space, Word* words, std::size_t bytes) {
  Kokkos::parallel_for(
      "halobench::set_to_zero", LongRange(space, 0, bytes / sizeof(Word)),
      KOKKOS_LAMBDA(std::int64_t at) { words[at] = 0; });
}

}  // namespace

void advise_huge_pages(void* data, std::size_t bytes) {
  advise_whole_huge_pages(data, bytes, MADV_HUGEPAGE);
}

void collapse_into_huge_pages(void* data, std::size_t bytes) {
  constexpr int madv_collapse = 25;  // glibc names it from 2.37 on
  advise_whole_huge_pages(data, bytes, madv_collapse);
}

void set_to_zero(const ExecutionSpace& space, void* data, std::size_t bytes) {
  if (bytes % sizeof(double) == 0) {
    set_words_to_zero(space, static_cast<double*>(data), bytes);
  } else {
    set_words_to_zero(space, static_cast<float*>(data), bytes);
  }
}

}  // namespace halobench
