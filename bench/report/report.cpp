#include "report/report.hpp"

#include <algorithm>
#include <span>

#include "core/markdown.hpp"
#include "core/units.hpp"
#include "report/columns.hpp"
#include "report/grid.hpp"
#include "report/notes.hpp"
#include "report/side_by_side.hpp"
#include "report/targets.hpp"
#include "results/profile_tables.hpp"

namespace halobench::bench {
namespace {

bool can_share_table(const Json& a, const Json& b) {
  const auto agree = [&](const char* key) { return a.value(key, Json()) == b.value(key, Json()); };
  constexpr std::array job{"commit", "overrides", "check_only", "config"};
  return std::ranges::all_of(job, agree) && (!has_started(b) || is_same_source(a, b));
}

std::pair<int, int> place_of(const Json& record) {
  return {record.value("series", record.at("case_number")), record.at("ranks")};
}

std::vector<Section> group_into_sections(std::span<const Json> results) {
  std::vector<Section> sections;
  std::vector<const Json*> ordered;
  for (const Json& result : results) ordered.push_back(&result);
  std::ranges::stable_partition(ordered,
                                [](const Json* one) { return has_started(one->at("context")); });
  for (const Json* const one : ordered) {
    const Json& result = *one;
    const Json& context = result.at("context");
    auto section = std::ranges::find_if(
        sections, [&](const Section& other) { return can_share_table(other.context(), context); });
    if (section == sections.end()) {
      section = sections.insert(section, {{}, {}, parse_table_style(context.at("config"))});
    }
    section->results.push_back(&result);
    const Json* last = nullptr;
    for (const Json& record : result.at("results")) {
      if (last == nullptr || last->at("case_number") != record.at("case_number")) {
        section->blocks.push_back({&context, {}});
      }
      section->blocks.back().records.push_back(&record);
      last = &record;
    }
  }
  for (Section& section : sections) {
    std::ranges::stable_sort(section.blocks, {},
                             [](const Block& block) { return place_of(*block.records.front()); });
    std::ranges::stable_sort(section.results, {}, [](const Json* result) {
      return result->at("context").value("ranks", 0);
    });
  }
  return sections;
}

/// Skipped variants get a note in place of a row.
std::vector<const Json*> shown_records(const Block& block) {
  std::vector<const Json*> records = block.records;
  std::erase_if(records, [](const Json* record) { return record->at("status") == "skipped"; });
  return records;
}

std::string render_variants_down(const Section& section, const std::vector<Column>& columns) {
  MarkdownTable table;
  for (const Column& column : columns) table.headers.push_back(column.header);
  for (const Block& block : section.blocks) {
    const auto records = shown_records(block);
    for (const Json* record : records) {
      auto& row = table.rows.emplace_back();
      for (const Column& column : columns) {
        const bool is_repeat = column.describes_case && record != records.front();
        row.push_back(is_repeat ? "" : column.cell(block, *record));
      }
    }
  }
  return table.rows.empty() ? "" : table.render() + '\n';
}

/// A column for each variant. Rows are named on the right, to keep the published columns first.
std::string render_variants_across(const Section& section, const Block& block,
                                   const std::vector<Column>& columns) {
  const auto records = shown_records(block);
  if (records.empty()) return "";
  MarkdownTable table;
  for (const Json* record : records) table.headers.push_back(section.label(*record));
  if (!section.is_published()) table.headers.push_back(records.front()->at("case").at("name"));
  for (const Column& column : columns) {
    if (column.names_variant) continue;
    auto& row = table.rows.emplace_back();
    for (const Json* record : records) row.push_back(column.cell(block, *record));
    if (!section.is_published()) row.push_back(column.header);
  }
  return table.render() + '\n';
}

std::string render_tables(const Section& section) {
  const auto columns = choose_columns(section);
  using enum TableStyle::Variants;
  const auto layout = section.is_check_only() ? down : section.style.variants;
  if (layout == down) return render_variants_down(section, columns);
  if (layout == grid) {
    return render_grid(section) +
           (section.is_published() ? "" : render_variants_down(section, columns));
  }
  std::string text;
  for (const Block& block : section.blocks) text += render_variants_across(section, block, columns);
  return text;
}

std::string render_profiles(const Section& section) {
  std::string text;
  for (const Block& block : section.blocks) {
    for (const Json* record : block.records) {
      if (!record->contains("profile")) continue;
      const auto names = name_cells(*record);
      text += "\n#" +
              heading("Profile of " + names[0] + '/' + names[1] + '/' + names[2] + " on " +
                      format_count(record->at("ranks"), "rank")) +
              render_profile(record->at("profile"));
    }
  }
  return text;
}

std::string render_section(const Section& section) {
  std::string text = heading(section.context().at("config").at("title"));
  const std::vector<Section> kinds = section.by_kind();
  for (const Section& one : kinds) {
    const std::string tables = render_tables(one);
    if (kinds.size() > 1 && !tables.empty()) text += '#' + heading(one.blocks.front().kind());
    text += tables;
    if (&one != &kinds.back() && !tables.empty() && has_started(section.context())) {
      text += "- " + describe_source(section.context()) + "\n\n";
    }
  }
  return text + write_notes(section) + render_targets(section) + render_profiles(section);
}

}  // namespace

std::string render_results(std::span<const Json> results) {
  const std::vector<Section> sections = group_into_sections(results);
  std::string text = render_side_by_side(sections);
  for (const Section& section : sections) {
    text += (text.empty() ? "" : "\n") + render_section(section);
  }
  return text;
}

}  // namespace halobench::bench
