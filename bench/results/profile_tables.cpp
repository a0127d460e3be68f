#include "results/profile_tables.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <functional>

#include "core/markdown.hpp"
#include "core/units.hpp"

namespace halobench::bench {
namespace {

constexpr std::size_t max_rows = 20;

struct TimeRow {
  std::string name;
  std::int64_t calls = 0;
  std::array<double, 3> seconds{};  // min, mean and max

  void add(const Json& region, const char* key) {
    calls += region.at("calls").get<std::int64_t>();
    seconds[0] += region.at(key).at("min").get<double>();
    seconds[1] += region.at(key).at("mean").get<double>();
    seconds[2] += region.at(key).at("max").get<double>();
  }
};

std::vector<const Json*> largest_first(const Json& rows, const Json::json_pointer& figure) {
  std::vector<const Json*> sorted;
  for (const Json& row : rows) sorted.push_back(&row);
  std::ranges::stable_sort(sorted, std::greater{},
                           [&](const Json* row) { return row->at(figure).get<double>(); });
  return sorted;
}

std::string render_times(const Json& profile, const char* key, const std::string& prefix) {
  std::vector<TimeRow> rows;
  for (const Json* region :
       largest_first(profile.at("regions"), Json::json_pointer() / key / "max")) {
    if (rows.size() <= max_rows)
      rows.push_back({rows.size() < max_rows ? region->at("name") : "Other"});
    // Inclusive times nest, so they cannot be added.
    rows.back().add(*region, rows.size() <= max_rows ? key : "exclusive");
  }
  MarkdownTable table{
      {"Name", "NCalls", prefix + " Min", prefix + " Avg", prefix + " Max", "Max %"}};
  for (const auto& [name, calls, seconds] : rows) {
    table.rows.push_back(
        {name, std::to_string(calls), format_seconds(seconds[0]), format_seconds(seconds[1]),
         format_seconds(seconds[2]),
         fmt::format("{:.2f}%", 100 * seconds[2] / profile.at("seconds").get<double>())});
  }
  return table.render() + '\n';
}

std::string render_memory(const Json& profile, const char* space, const std::string& title) {
  MarkdownTable table{{"Name", "Nalloc", "Nfree", "AvgMem", "MaxMem"}};
  for (const Json* row : largest_first(profile.at("memory"), Json::json_pointer("/peak_bytes"))) {
    if (row->at("space") != space) continue;
    table.rows.push_back({row->at("name"), row->at("allocations").dump(), row->at("frees").dump(),
                          format_bytes(row->at("average_bytes")),
                          format_bytes(row->at("peak_bytes"))});
  }
  return table.rows.empty() ? "" : title + " memory:\n\n" + table.render() + '\n';
}

}  // namespace

std::string render_profile(const Json& profile) {
  return render_times(profile, "exclusive", "Excl.") + render_times(profile, "inclusive", "Incl.") +
         render_memory(profile, "device", "Device") + render_memory(profile, "managed", "Managed") +
         render_memory(profile, "pinned", "Pinned") + render_memory(profile, "host", "Host") +
         "- Profiled for " + format_seconds(profile.at("seconds")) +
         ", with a fence round each kernel. Min, Avg and Max are over ranks; other figures are the "
         "largest of any rank.\n";
}

}  // namespace halobench::bench
