#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "core/markdown.hpp"
#include "core/units.hpp"
#include "run/run.hpp"

namespace halobench::bench {
namespace {

constexpr int max_planned_ranks = 64;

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

void require_fit(const Case& one, double bytes, const GpuLimit& limit) {
  if (!limit.bytes || bytes <= *limit.bytes) return;
  throw InputError(fmt::format("on {}, it needs {} of a GPU's memory, but those of {} have {}; {}",
                               format_count(one.ranks, "rank"), format_bytes(bytes), limit.site,
                               format_bytes(*limit.bytes), one.suite->how_to_shrink));
}

std::vector<std::string> describe_case(const Case& one, Workload& workload, const GpuLimit& limit) {
  require_fit(one, one.suite->least_bytes(workload) / one.ranks, limit);
  const int planned = std::min(one.ranks, max_planned_ranks);
  std::vector<Footprint> footprints(planned);
  std::int64_t values = 0;
  for (int at = 0; at < planned; ++at) {
    // The ranks are not evenly spaced, as such ranks can all have the same neighbours in a regular
    // layout.
    const int first = at * one.ranks / planned;
    const int rank = first + at % ((at + 1) * one.ranks / planned - first);
    footprints[at] = one.suite->footprint(workload, one.variants, rank);
    require_fit(one, static_cast<double>(footprints[at].device_bytes), limit);
    values += footprints[at].values;
  }
  std::vector<std::string> variants;
  variants.reserve(one.variants.size());
  for (const Variant* variant : one.variants) variants.push_back(variant->name);
  return {one.suite->kind,
          one.name,
          std::to_string(one.ranks),
          planned == one.ranks ? std::to_string(values)
                               : format_whole(static_cast<double>(values) / planned * one.ranks),
          format_range(footprints, &Footprint::boxes, format_whole),
          format_range(footprints, &Footprint::device_bytes, format_bytes),
          format_range(footprints, &Footprint::peers, format_whole),
          format_range(footprints, &Footprint::message_bytes, format_bytes),
          fmt::format("{}", fmt::join(variants, ", "))};
}

}  // namespace

std::string describe_needs(JobPlan& plan, const std::vector<Case>& cases, const GpuLimit& limit) {
  MarkdownTable table{{"Kind", "Case", "Ranks", "Stored values", "Boxes / rank", "Memory / rank",
                       "Peers / rank", "Sent / rank", "Variants"}};
  for (const Case& one : cases) {
    plan.with_workload(one, [&](Workload& workload) {
      table.rows.push_back(describe_case(one, workload, limit));
    });
  }
  std::string text =
      heading(plan.config()["title"].get<std::string>() + " (dry run)") + table.render() +
      "\nMemory and messages are those of the most demanding variant, for one call.\n";
  if (std::ranges::max(cases, {}, &Case::ranks).ranks > max_planned_ranks) {
    text += fmt::format("Past {0} ranks, they are taken from {0} ranks across the job.\n",
                        max_planned_ranks);
  }
  return text;
}

}  // namespace halobench::bench
