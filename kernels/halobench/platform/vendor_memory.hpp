#pragma once

#include <cstdint>

#include "halobench/platform/runner.hpp"

namespace halobench {

/// Does nothing in a CPU or SYCL build.
void advise_host_residence(const void* managed, std::int64_t bytes);

/// Does nothing in a CPU build, nor towards the host under SYCL.
void prefetch_managed(const ExecutionSpace& space, const void* managed, std::int64_t bytes,
                      Side to);

/// Whether this is a GPU build, and `array` is in plain host memory.
bool is_host_memory(const void* array);

/// Whether `array` is in fine-grained memory on an MI200, whose hardware ignores floating-point
/// atomic adds there.
bool loses_atomic_adds(const void* array);

/// Throws the InputError for such an array.
[[noreturn]] void refuse_fine_grained_memory(const char* argument);

}  // namespace halobench
