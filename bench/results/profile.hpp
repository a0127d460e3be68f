#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace halobench::bench {

/// Time and memory by region, merged over the ranks.
struct Profile {
  struct OverRanks {
    double min = 0;
    double mean = 0;
    double max = 0;
  };

  struct Region {
    std::string name;
    std::int64_t calls = 0;
    OverRanks exclusive{};
    OverRanks inclusive{};
  };

  /// Each figure is the largest of any rank.
  struct Memory {
    std::string space;
    std::string name;
    std::int64_t allocations = 0;
    std::int64_t frees = 0;
    std::int64_t average_bytes = 0;
    std::int64_t peak_bytes = 0;
  };

  double seconds = 0;
  std::vector<Region> regions;
  std::vector<Memory> memory;
};

/// Markdown, with the columns of AMReX's TinyProfiler.
std::string render_profile(const Profile& profile);

}  // namespace halobench::bench
