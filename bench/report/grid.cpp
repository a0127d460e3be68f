#include "report/grid.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>

#include "core/markdown.hpp"
#include "core/units.hpp"
#include "report/columns.hpp"

namespace halobench::bench {
namespace {

/// The variant's record, if it has a time to show.
const Json* find_record(const Block& block, const Json& variant) {
  const auto found = std::ranges::find_if(block.records, [&](const Json* record) {
    return record->at("variant") == variant && (is_timed(*record) || record->contains("printed"));
  });
  return found == block.records.end() ? nullptr : *found;
}

std::string name_of(const Block& block) {
  return block.records.front()->at("case").at("name");
}

/// Such as "b against a: slower, then faster from n=64".
std::string describe_crossovers(const Section& section, const Json& variant) {
  std::string text;
  std::optional<bool> was_faster;
  bool has_crossed = false;
  for (const Block& block : section.blocks) {
    const Json* record = find_record(block, variant);
    const Json* baseline = record == nullptr ? nullptr : find_baseline(block, *record, false);
    if (baseline == nullptr) continue;
    const bool is_faster = median_seconds(*record) < median_seconds(*baseline);
    const char* const verdict = is_faster ? "faster" : "slower";
    if (!was_faster) {
      text = fmt::format("{} against {}: {}", section.label(*record), section.label(*baseline),
                         verdict);
    } else if (is_faster != *was_faster) {
      text += fmt::format(", then {} from {}", verdict, name_of(block));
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
  std::vector<Json> variants;
  for (const Block& block : section.blocks) {
    for (const Json* record : block.records) {
      const Json& variant = record->at("variant");
      if (find_record(block, variant) == nullptr || std::ranges::count(variants, variant) > 0)
        continue;
      variants.push_back(variant);
      table.headers.push_back(section.label(*record));
    }
  }
  if (variants.empty()) return "";
  for (const Block& block : section.blocks) {
    auto& row = table.rows.emplace_back(1, name_of(block));
    for (const Json& variant : variants) {
      const Json* record = find_record(block, variant);
      if (record == nullptr) {
        row.emplace_back();
      } else {
        row.push_back(is_timed(*record) ? format_seconds(median_seconds(*record))
                                        : record->at("printed").get<std::string>());
      }
    }
  }
  std::string crossovers;
  for (const Json& variant : variants) crossovers += describe_crossovers(section, variant);
  return table.render() + '\n' + crossovers + (crossovers.empty() ? "" : "\n");
}

}  // namespace halobench::bench
