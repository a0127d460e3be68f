#include <fmt/format.h>

#include <algorithm>
#include <optional>

#include "core/markdown.hpp"
#include "core/units.hpp"
#include "report/parts.hpp"

namespace halobench::bench {
namespace {

/// The variant's record, if it has a time to show.
const Record* find_record(const Block& block, const std::string& variant) {
  const auto found = std::ranges::find_if(block.records, [&](const Record& record) {
    return record.variant == variant && (record.timed || record.is_published());
  });
  return found == block.records.end() ? nullptr : &*found;
}

/// Such as "b against a: slower, then faster from n=64". Only cases with a clear difference count.
std::string describe_crossovers(const Section& section, const std::string& variant) {
  constexpr double least_difference = 1.05;
  std::string names;
  std::string text;
  std::optional<bool> was_faster;
  std::string last_clear;
  bool is_after_gap = false;
  int unclear = 0;
  for (const Block& block : section.blocks) {
    const Record* record = find_record(block, variant);
    const Record* baseline =
        record == nullptr ? nullptr : find_baseline(block.records, *record, false);
    if (baseline == nullptr) continue;
    names = section.label(*record) + " against " + section.label(*baseline);
    const SpeedUp speed_up = resolved_speed_up(*record, *baseline).value_or(SpeedUp{"", 1, 1, 1});
    const bool is_faster = speed_up.low > 1 && speed_up.ratio > least_difference;
    if (!is_faster && (speed_up.high >= 1 || speed_up.ratio * least_difference > 1)) {
      ++unclear;
      is_after_gap = true;
      continue;
    }
    const char* const verdict = is_faster ? "faster" : "slower";
    const std::string& here = block.id().case_name;
    if (!was_faster) {
      text = verdict;
    } else if (is_faster != *was_faster) {
      text += is_after_gap ? fmt::format(", then {} from somewhere between {} and {}", verdict,
                                         last_clear, here)
                           : fmt::format(", then {} from {}", verdict, here);
    }
    was_faster = is_faster;
    last_clear = here;
    is_after_gap = false;
  }
  if (names.empty()) return "";
  if (text.empty()) {
    text = "unresolved, as no case shows a clear difference";
  } else if (unclear > 0) {
    text += "; no clear difference in " + format_count(unclear, "case");
  } else if (text.find(',') == std::string::npos) {
    text += " throughout";
  }
  return "- Crossover of " + escape(names + ": " + text) + ".\n";
}

}  // namespace

std::string render_grid(const Section& section) {
  MarkdownTable table{{"Case"}};
  std::vector<std::string> variants;
  for (const Block& block : section.blocks) {
    for (const Record& record : block.records) {
      const std::string& variant = record.variant;
      if (find_record(block, variant) == nullptr || std::ranges::count(variants, variant) > 0)
        continue;
      variants.push_back(variant);
      table.headers.push_back(section.label(record));
    }
  }
  if (variants.empty()) return "";
  for (const Block& block : section.blocks) {
    auto& row = table.rows.emplace_back(1, block.id().case_name);
    for (const std::string& variant : variants) {
      const Record* record = find_record(block, variant);
      if (record == nullptr) {
        row.emplace_back();
      } else {
        row.push_back(record->timed ? format_seconds(record->median()) : record->printed);
      }
    }
  }
  std::string crossovers;
  for (const std::string& variant : variants) crossovers += describe_crossovers(section, variant);
  return table.render() + '\n' + crossovers + (crossovers.empty() ? "" : "\n");
}

}  // namespace halobench::bench
