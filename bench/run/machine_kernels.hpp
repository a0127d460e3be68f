#pragma once

#include <cstdint>

#include "core/trial.hpp"

// Work that measures or prepares the machine. Kokkos must be initialized.
namespace halobench::bench {

Timed make_empty_launch();

/// A contiguous copy that reads and writes `bytes` in all.
Timed make_copy(std::int64_t bytes);

/// Overwrites `bytes`, then reads them, so that no dirty line is left for the next call to evict.
Timed make_cache_eviction(std::int64_t bytes);

}  // namespace halobench::bench
