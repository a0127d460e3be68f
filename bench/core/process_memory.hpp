#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>

// What Linux tells of this process's memory.
namespace halobench::bench {

/// The number after the word `key`, or the file's first if `key` is empty.
std::optional<double> read_number(const std::filesystem::path& path, const std::string& key = {});

/// Of the host's threads, so far. A GPU's own faults are not among them.
std::int64_t page_faults();

/// Since the last reset.
std::int64_t peak_resident_bytes();
void reset_peak_resident_bytes();

/// Gives back what the C library keeps of freed memory, which would flatter the next user.
void release_freed_memory();

}  // namespace halobench::bench
