#pragma once

#include <cstdint>
#include <optional>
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
  /// For each table, the exclusive time of the regions past its last row, added up on each rank.
  std::optional<OverRanks> others_by_exclusive{};
  std::optional<OverRanks> others_by_inclusive{};

  using Measure = OverRanks Region::*;
  static constexpr std::size_t max_rows = 20;
  /// The regions in the order of a table.
  [[nodiscard]] std::vector<Region> largest_first(Measure measure) const;
};

/// Markdown, with the columns of AMReX's TinyProfiler.
std::string render_profile(const Profile& profile);

}  // namespace halobench::bench
