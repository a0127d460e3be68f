#include "results/profile.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <span>

#include "core/markdown.hpp"
#include "core/units.hpp"

namespace halobench::bench {
namespace {

constexpr std::size_t max_rows = 20;

using Region = Profile::Region;
using Measure = Profile::OverRanks Region::*;

std::string render_times(const Profile& profile, Measure measure, const std::string& prefix) {
  std::vector<Region> regions = profile.regions;
  std::ranges::stable_sort(regions, std::greater{},
                           [&](const Region& region) { return (region.*measure).max; });
  if (regions.size() > max_rows) {
    Region other{"Other"};
    Profile::OverRanks& sum = other.*measure;
    for (const Region& region : std::span(regions).subspan(max_rows)) {
      other.calls += region.calls;
      // Inclusive times nest, so they cannot be added.
      const auto [min, mean, max] = region.exclusive;
      sum = {sum.min + min, sum.mean + mean, sum.max + max};
    }
    regions.resize(max_rows);
    regions.push_back(other);
  }
  MarkdownTable table{
      {"Name", "NCalls", prefix + " Min", prefix + " Avg", prefix + " Max", "Max %"}};
  for (const Region& region : regions) {
    const auto [min, mean, max] = region.*measure;
    table.rows.push_back({region.name, std::to_string(region.calls), format_seconds(min),
                          format_seconds(mean), format_seconds(max),
                          fmt::format("{:.2f}%", 100 * max / profile.seconds)});
  }
  return table.render() + '\n';
}

std::string render_memory(const Profile& profile, const char* space, const std::string& title) {
  std::vector<Profile::Memory> rows = profile.memory;
  std::ranges::stable_sort(rows, std::greater{}, &Profile::Memory::peak_bytes);
  MarkdownTable table{{"Name", "Nalloc", "Nfree", "AvgMem", "MaxMem"}};
  for (const Profile::Memory& row : rows) {
    if (row.space != space) continue;
    table.rows.push_back({row.name, std::to_string(row.allocations), std::to_string(row.frees),
                          format_bytes(static_cast<double>(row.average_bytes)),
                          format_bytes(static_cast<double>(row.peak_bytes))});
  }
  return table.rows.empty() ? "" : title + " memory:\n\n" + table.render() + '\n';
}

}  // namespace

std::string render_profile(const Profile& profile) {
  return render_times(profile, &Region::exclusive, "Excl.") +
         render_times(profile, &Region::inclusive, "Incl.") +
         render_memory(profile, "device", "Device") + render_memory(profile, "managed", "Managed") +
         render_memory(profile, "pinned", "Pinned") + render_memory(profile, "host", "Host") +
         "- Profiled for " + format_seconds(profile.seconds) +
         ", with a fence round each kernel. Min, Avg and Max are over ranks; other figures are the "
         "largest of any rank.\n";
}

}  // namespace halobench::bench
