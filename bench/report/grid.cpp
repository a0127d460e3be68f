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

/// Such as "b against a: slower, then faster from n=64".
std::string describe_crossovers(const Section& section, const std::string& variant) {
  std::string text;
  std::optional<bool> was_faster;
  bool has_crossed = false;
  for (const Block& block : section.blocks) {
    const Record* record = find_record(block, variant);
    const Record* baseline = record == nullptr ? nullptr : block.baseline_of(*record, false);
    if (baseline == nullptr) continue;
    const bool is_faster = record->median() < baseline->median();
    const char* const verdict = is_faster ? "faster" : "slower";
    if (!was_faster) {
      text = fmt::format("{} against {}: {}", section.label(*record), section.label(*baseline),
                         verdict);
    } else if (is_faster != *was_faster) {
      text += fmt::format(", then {} from {}", verdict, block.id().case_name);
      has_crossed = true;
    }
    was_faster = is_faster;
  }
  if (text.empty()) return text;
  return "- Crossover of " + escape(text) + (has_crossed ? ".\n" : " throughout.\n");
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
