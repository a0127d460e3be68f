#include "run/dry_run.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "report/markdown.hpp"
#include "report/units.hpp"
#include "run/job_plan.hpp"

namespace halobench::bench {
namespace {

std::string format_whole(double count) {
  return fmt::format("{:.0f}", count);
}

/// The least and the most over the ranks, or one figure if they read the same.
template <class Format>
std::string format_range(const std::vector<Footprint>& ranks, std::int64_t Footprint::* figure,
                         Format format) {
  const auto [least, most] = std::ranges::minmax(ranks, {}, figure);
  const std::string from = format(static_cast<double>(least.*figure));
  const std::string to = format(static_cast<double>(most.*figure));
  return from == to ? from : from + " to " + to;
}

std::vector<std::string> describe_case(const Case& one, Workload& workload, int ranks) {
  std::vector<Footprint> footprints(ranks);
  std::int64_t values = 0;
  for (int rank = 0; rank < ranks; ++rank) {
    footprints[rank] = workload.footprint(one.variants, rank);
    values += footprints[rank].values;
  }
  std::vector<std::string> variants;
  variants.reserve(one.variants.size());
  for (const Variant* variant : one.variants) variants.push_back(variant->name);
  return {one.suite->kind,
          one.name,
          std::to_string(ranks),
          std::to_string(values),
          format_range(footprints, &Footprint::boxes, format_whole),
          format_range(footprints, &Footprint::device_bytes, format_bytes),
          format_range(footprints, &Footprint::messages, format_whole),
          format_range(footprints, &Footprint::message_bytes, format_bytes),
          fmt::format("{}", fmt::join(variants, ", "))};
}

}  // namespace

std::string describe_dry_run(const RunOptions& options, const Ranks& world) {
  JobPlan plan(options, world);
  MarkdownTable table{{"Kind", "Case", "Ranks", "Stored values", "Boxes / rank", "Memory / rank",
                       "Messages / rank", "Sent / rank", "Variants"}};
  for (const Case& one : plan.cases()) {
    plan.with_workload(one, [&](Workload& workload) {
      table.rows.push_back(describe_case(one, workload, plan.ranks_for(one)));
    });
  }
  return heading(plan.config()["title"].get<std::string>() + " (dry run)") + table.render() +
         "\nMemory and messages are those of the most demanding variant, for one call.\n";
}

}  // namespace halobench::bench
