#include "results/profile.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>

#include "core/markdown.hpp"
#include "core/units.hpp"

namespace halobench::bench {
namespace {

using Region = Profile::Region;

std::string render_times(const Profile& profile, Profile::Measure measure,
                         const std::optional<Profile::OverRanks>& others,
                         const std::string& prefix) {
  MarkdownTable table{
      {"Name", "NCalls", prefix + " Min", prefix + " Avg", prefix + " Max", "Max %"}};
  const auto add_row = [&](const std::string& name, std::int64_t calls,
                           const Profile::OverRanks& seconds) {
    table.rows.push_back({name, std::to_string(calls), format_seconds(seconds.min),
                          format_seconds(seconds.mean), format_seconds(seconds.max),
                          fmt::format("{:.2f}%", 100 * seconds.max / profile.seconds)});
  };
  Region rest;
  for (const Region& region : profile.largest_first(measure)) {
    if (table.rows.size() < Profile::max_rows) {
      add_row(region.name, region.calls, region.*measure);
    } else {
      rest.calls += region.calls;
      rest.exclusive.mean += region.exclusive.mean;
    }
  }
  if (others) {
    add_row("Other", rest.calls, *others);
  } else if (rest.calls > 0) {
    // A file of 0.3.0 or earlier lacks each rank's sum, so only the mean is known.
    table.rows.push_back(
        {"Other", std::to_string(rest.calls), "", format_seconds(rest.exclusive.mean), "", ""});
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

std::vector<Region> Profile::largest_first(Measure measure) const {
  std::vector<Region> sorted = regions;
  std::ranges::stable_sort(sorted, std::greater{},
                           [&](const Region& region) { return (region.*measure).max; });
  return sorted;
}

std::string render_profile(const Profile& profile) {
  return render_times(profile, &Region::exclusive, profile.others_by_exclusive, "Excl.") +
         render_times(profile, &Region::inclusive, profile.others_by_inclusive, "Incl.") +
         render_memory(profile, "device", "Device") + render_memory(profile, "managed", "Managed") +
         render_memory(profile, "pinned", "Pinned") + render_memory(profile, "host", "Host") +
         "- Profiled for " + format_seconds(profile.seconds) +
         ", with a fence round each kernel. Min, Avg and Max are over ranks; other figures are the "
         "largest of any rank.\n";
}

}  // namespace halobench::bench
