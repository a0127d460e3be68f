#pragma once

#include <cstdint>

#include "halobench/platform/runner.hpp"

// Hints for managed memory. In a CPU build they do nothing.
namespace halobench {

void advise_host_residence(const void* managed, std::int64_t bytes);

void prefetch_managed(const ExecutionSpace& space, const void* managed, std::int64_t bytes,
                      Side to);

}  // namespace halobench
