// Which speed-ups a table may show, and the sentence that sums them up.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "core/markdown.hpp"
#include "core/units.hpp"
#include "report/parts.hpp"

namespace halobench::bench {
namespace {

/// A figure is shown only if its interval spans less than this factor; or the smaller one, if the
/// interval does not even tell which variant is faster.
constexpr double widest_interval = 3;
constexpr double widest_interval_round_one = 1.25;

/// For a record that stores no interval, the two spreads stand in for one.
std::optional<SpeedUp> from_spreads(const Record& baseline, const Measurement& slow,
                                    const Measurement& fast) {
  constexpr int fewest_samples = 5;
  if (std::min(slow.per_call.sample_count, fast.per_call.sample_count) < fewest_samples)
    return std::nullopt;
  const double ratio = slow.per_call.median / fast.per_call.median;
  const double factor = std::exp(slow.per_call.spread + fast.per_call.spread);
  return SpeedUp{baseline.variant, ratio, ratio / factor, ratio * factor};
}

/// The speed-ups of one variant over one baseline, in all cases.
struct Range {
  std::vector<double> ratios;
  int unresolved = 0;
};

std::string describe(const std::string& variant, const std::string& baseline, const Range& range) {
  if (range.ratios.empty()) return fmt::format("{} against {} is unresolved", variant, baseline);
  const auto [least, most] = std::ranges::minmax(range.ratios);
  const std::string from = format_number(least);
  const std::string to = format_number(most);
  return fmt::format("{} is {} times as fast as {}{}", variant,
                     from == to ? from : from + " to " + to, baseline,
                     range.unresolved == 0
                         ? ""
                         : fmt::format(" ({} unresolved)", format_count(range.unresolved, "case")));
}

/// A clause for each variant that `is_wanted`, and each of its baselines.
template <class IsWanted>
std::vector<std::string> describe_ranges(const Section& section, IsWanted is_wanted) {
  std::map<std::pair<std::string, std::string>, Range> ranges;
  for (const Block& block : section.blocks) {
    for (const Record& record : block.records) {
      for (const bool over_peer : {false, true}) {
        const Record* const baseline = find_baseline(block.records, record, over_peer);
        if (baseline == nullptr || !is_wanted(record, over_peer)) continue;
        Range& range = ranges[{section.label(record), section.label(*baseline)}];
        if (const auto speed_up = resolved_speed_up(record, *baseline)) {
          range.ratios.push_back(speed_up->ratio);
        } else {
          ++range.unresolved;
        }
      }
    }
  }
  std::vector<std::string> clauses;
  clauses.reserve(ranges.size());
  for (const auto& [names, range] : ranges)
    clauses.push_back(describe(names.first, names.second, range));
  return clauses;
}

}  // namespace

std::optional<SpeedUp> resolved_speed_up(const Record& record, const Record& baseline) {
  if (!record.timed || !baseline.timed || record.timed->was_busy || baseline.timed->was_busy)
    return std::nullopt;
  std::optional<SpeedUp> found = stored_speed_up(record, baseline);
  if (!found) found = from_spreads(baseline, *baseline.timed, *record.timed);
  if (!found) return found;
  const bool holds_one = found->low <= 1 && found->high >= 1;
  if (found->high > found->low * (holds_one ? widest_interval_round_one : widest_interval))
    return std::nullopt;
  return found;
}

std::string format_speed_up(const Record& record, const Record& baseline) {
  const auto speed_up = resolved_speed_up(record, baseline);
  if (!speed_up) return "unresolved";
  if (!stored_speed_up(record, baseline)) return format_ratio(speed_up->ratio);
  return fmt::format("{} ({} to {})", format_ratio(speed_up->ratio), format_number(speed_up->low),
                     format_number(speed_up->high));
}

std::string write_conclusion(const Section& section) {
  int shown = 0;
  int failed = 0;
  for (const Block& block : section.blocks) {
    for (const Record& record : block.records) {
      shown += record.status == Status::skipped ? 0 : 1;
      failed += record.status == Status::failed ? 1 : 0;
    }
  }
  constexpr int most_rows_without = 8;
  if (shown <= most_rows_without || section.context().is_published()) return "";
  auto clauses = describe_ranges(section, [](const Record& record, bool over_peer) {
    return record.origin == Origin::ours || (over_peer && record.family == record.variant);
  });
  if (clauses.empty()) clauses = describe_ranges(section, [](const Record&, bool) { return true; });
  if (failed > 0 || clauses.empty())
    clauses.insert(clauses.begin(), failed == 0 ? "none failed" : fmt::format("{} failed", failed));
  return escape(fmt::format("Of these {} rows: {}.", shown, fmt::join(clauses, "; "))) + "\n\n";
}

}  // namespace halobench::bench
