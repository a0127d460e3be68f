#include "report/report.hpp"

#include "core/markdown.hpp"
#include "report/parts.hpp"

namespace halobench::bench {
namespace {

using Headers = std::vector<std::string>;

/// Skipped variants get a note in place of a row.
std::vector<const Record*> shown_records(const Block& block) {
  std::vector<const Record*> records;
  for (const Record& record : block.records) {
    if (record.status != Status::skipped) records.push_back(&record);
  }
  return records;
}

std::string render_variants_down(const Section& section, const std::vector<Column>& columns) {
  MarkdownTable table;
  for (const Column& column : columns) table.headers.push_back(column.header);
  for (const Block& block : section.blocks) {
    const auto records = shown_records(block);
    for (const Record* record : records) {
      auto& row = table.rows.emplace_back();
      for (const Column& column : columns) {
        const bool is_repeat = column.describes_case && record != records.front();
        row.push_back(is_repeat ? "" : column.cell(block, *record));
      }
    }
  }
  return table.rows.empty() ? "" : table.render() + '\n';
}

/// A column for each variant, after one that names the rows.
std::string render_variants_across(const Section& section, const Block& block,
                                   const std::vector<Column>& columns) {
  const auto records = shown_records(block);
  if (records.empty()) return "";
  MarkdownTable table;
  table.headers.push_back(block.id().case_name);
  for (const Record* record : records) table.headers.push_back(section.label(*record));
  for (const Column& column : columns) {
    if (column.names_variant) continue;
    auto& row = table.rows.emplace_back(1, column.header);
    for (const Record* record : records) row.push_back(column.cell(block, *record));
  }
  return table.render() + '\n';
}

std::string render_tables(const Section& section, const std::vector<Column>& columns) {
  using enum TableStyle::Variants;
  const auto layout = section.context().is_check_only ? down : section.style().variants;
  if (layout == down) return render_variants_down(section, columns);
  if (layout == grid) {
    return render_grid(section) +
           (section.context().is_published() ? "" : render_variants_down(section, columns));
  }
  std::string text;
  for (const Block& block : section.blocks) text += render_variants_across(section, block, columns);
  return text;
}

std::string render_profiles(const Section& section) {
  std::string text;
  for (const Block& block : section.blocks) {
    for (const Record& record : block.records) {
      if (record.profile)
        text +=
            "\n#" + heading("Profile of " + full_name(record)) + render_profile(*record.profile);
    }
  }
  return text;
}

std::string render_section(const Section& section, const Headers& wanted) {
  std::string text =
      heading(section.context().config.title) + write_warnings(section) + render_rankings(section);
  const std::vector<Section> kinds = section.by_kind();
  std::set<std::string> shown_headers;
  for (const Section& one : kinds) {
    const std::vector<Column> columns = choose_columns(one, wanted);
    for (const Column& column : columns) shown_headers.insert(column.header);
    const std::string tables = render_tables(one, columns);
    if (kinds.size() > 1 && !tables.empty()) text += '#' + heading(one.blocks.front().id().kind);
    text += write_conclusion(one) + tables;
  }
  return text + write_notes(section, shown_headers) + render_targets(section) +
         render_profiles(section);
}

}  // namespace

std::string render_results(std::span<const Result> results, const Headers& columns) {
  const std::vector<Section> sections = group_into_sections(results);
  std::string text = render_side_by_side(results, sections);
  for (const Section& section : sections) {
    text += (text.empty() ? "" : "\n") + render_section(section, columns);
  }
  return text;
}

}  // namespace halobench::bench
