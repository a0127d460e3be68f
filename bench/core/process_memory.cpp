#include "core/process_memory.hpp"

#include <malloc.h>
#include <sys/resource.h>

#include <fstream>

namespace halobench::bench {

std::optional<double> read_number(const std::filesystem::path& path, const std::string& key) {
  std::ifstream file(path);
  for (std::string word; word != key && file >> word;) continue;
  double number = 0;
  return file >> number ? std::optional(number) : std::nullopt;
}

std::int64_t page_faults() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return usage.ru_minflt + usage.ru_majflt;
}

std::int64_t peak_resident_bytes() {
  return static_cast<std::int64_t>(1024 * read_number("/proc/self/status", "VmHWM:").value_or(0));
}

void reset_peak_resident_bytes() {
  std::ofstream("/proc/self/clear_refs") << 5;
}

void release_freed_memory() {
  malloc_trim(0);
}

}  // namespace halobench::bench
