#include "report/side_by_side.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <unordered_map>

#include "core/markdown.hpp"
#include "core/statistics.hpp"
#include "core/units.hpp"
#include "report/matching.hpp"
#include "report/notes.hpp"

namespace halobench::bench {
namespace {

/// The sections of one machine and build, or of one publication.
using Source = std::vector<const Section*>;

std::vector<Source> group_by_source(const std::vector<Section>& sections) {
  std::vector<Source> sources;
  for (const Section& section : sections) {
    const Json& context = section.context();
    if (!has_started(context) || (section.is_published() && !context.value("same_work", false)))
      continue;
    auto source = std::ranges::find_if(sources, [&](const Source& other) {
      return is_same_source(other.front()->context(), context);
    });
    if (source == sources.end()) source = sources.emplace(source);
    source->push_back(&section);
  }
  std::ranges::stable_partition(sources,
                                [](const Source& one) { return !one.front()->is_published(); });
  return sources;
}

class Rows {
 public:
  /// Published figures come last: each joins the measured rows of its work, whatever their names.
  void add(const Json& record, std::size_t source) {
    const std::string work = keys_.of(record);
    if (record.contains("printed")) {
      const double seconds = published_seconds_per_call(record);
      for (const auto& [name, row] : places_[work]) rows_[row].seconds[source].push_back(seconds);
    } else if (is_timed(record)) {
      const auto [place, is_new] =
          places_[work].try_emplace(record.at("case").at("name"), rows_.size());
      if (is_new) rows_.push_back({&record, {}});
      rows_[place->second].seconds[source].push_back(median_seconds(record));
    }
  }

  /// Those that have a time beside another's.
  [[nodiscard]] std::set<std::size_t> paired_sources() const {
    std::set<std::size_t> sources;
    for (const Row& row : rows_) {
      if (row.seconds.size() < 2) continue;
      for (const auto& [source, runs] : row.seconds) sources.insert(source);
    }
    return sources;
  }

  [[nodiscard]] std::vector<std::vector<std::string>> cells(
      const std::set<std::size_t>& sources) const {
    std::vector<std::vector<std::string>> table;
    for (const auto& [record, seconds] : rows_) {
      if (seconds.size() < 2) continue;
      auto& cells = table.emplace_back(name_cells(*record));
      for (const std::size_t source : sources) {
        cells.push_back(
            seconds.contains(source) ? format_seconds(summarize(seconds.at(source)).median) : "");
      }
    }
    return table;
  }

 private:
  struct Row {
    const Json* record;
    std::map<std::size_t, std::vector<double>> seconds;  // by source
  };

  WorkKeys keys_;
  std::vector<Row> rows_;
  std::unordered_map<std::string, std::map<std::string, std::size_t>> places_;  // by work and name
};

}  // namespace

std::string render_side_by_side(const std::vector<Section>& sections) {
  const std::vector<Source> sources = group_by_source(sections);
  if (sources.size() < 2) return "";
  Rows rows;
  for (std::size_t source = 0; source < sources.size(); ++source) {
    for (const Section* section : sources[source]) {
      for (const Block& block : section->blocks) {
        for (const Json* record : block.records) rows.add(*record, source);
      }
    }
  }
  const std::set<std::size_t> shown = rows.paired_sources();
  if (shown.empty()) return "";

  MarkdownTable table{name_headers(), rows.cells(shown)};
  std::string notes = "- Times are per call: ours the median, published ones the mean.\n";
  int number = 0;
  for (const std::size_t source : shown) {
    const Json& context = sources[source].front()->context();
    table.headers.push_back(fmt::format(
        "{}: {}", ++number,
        context.contains("published") ? "published, not ours" : context.value("device", "")));
    notes += fmt::format("- Column {}: {}\n", number, describe_source(context));
  }
  return heading("Side by side") + table.render() + '\n' + notes;
}

}  // namespace halobench::bench
