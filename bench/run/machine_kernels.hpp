#pragma once

#include <cstdint>
#include <memory>

#include "core/timed.hpp"

// Work that measures or prepares the machine. Kokkos must be initialized.
namespace halobench::bench {

std::unique_ptr<Timed> make_empty_launch();

/// A contiguous copy that reads and writes `bytes` in all.
std::unique_ptr<Timed> make_copy(std::int64_t bytes);

/// Keeps every thread's arithmetic units busy, and touches almost no memory.
std::unique_ptr<Timed> make_arithmetic();

/// Each call passes `bytes` from the threads that last wrote them to others.
std::unique_ptr<Timed> make_handover(std::int64_t bytes);

/// Overwrites `bytes`, then reads them, so that no dirty line is left for the next call to evict.
std::unique_ptr<Timed> make_cache_eviction(std::int64_t bytes);

}  // namespace halobench::bench
