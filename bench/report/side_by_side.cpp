#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <unordered_map>

#include "core/markdown.hpp"
#include "core/statistics.hpp"
#include "core/units.hpp"
#include "report/parts.hpp"
#include "results/work_keys.hpp"

namespace halobench::bench {
namespace {

/// The sections of one machine and build, or of one publication.
using Source = std::vector<const Section*>;

bool are_of_one_source(const Section& a, const Section& b) {
  return std::ranges::all_of(a.results, [&](const Result* one) {
    return std::ranges::all_of(b.results, [&](const Result* other) {
      return !has_started(one->context) || !has_started(other->context) ||
             is_same_source(one->context, other->context);
    });
  });
}

/// The device, and whatever sets a context apart from the `others` on that device.
std::string label_of(const Context& context, const std::vector<const Context*>& others) {
  if (!context.machine) return "published, not ours";
  std::string label = context.machine->device;
  for (const auto& [name, fact] : facts_of(context)) {
    const auto differs = [&, &key = name, &own = fact](const Context* other) {
      auto facts = facts_of(*other);
      return other->machine && other->machine->device == context.machine->device &&
             facts[key] != own;
    };
    if (name != "warnings" && std::ranges::any_of(others, differs))
      label += fmt::format(", {} {}", name, fact);
  }
  return label;
}

std::vector<Source> group_by_source(const std::vector<Section>& sections) {
  std::vector<Source> sources;
  for (const Section& section : sections) {
    const Context& context = section.context();
    if (!has_started(context) || (context.is_published() && !context.is_same_work)) continue;
    auto source = std::ranges::find_if(sources, [&](const Source& other) {
      return std::ranges::all_of(
          other, [&](const Section* member) { return are_of_one_source(*member, section); });
    });
    if (source == sources.end()) source = sources.emplace(source);
    source->push_back(&section);
  }
  std::ranges::stable_partition(
      sources, [](const Source& one) { return !one.front()->context().is_published(); });
  return sources;
}

class Rows {
 public:
  explicit Rows(std::span<const Result> results) { keys_.add(results); }

  /// Published figures come last: each joins the measured rows of its work, whatever their names.
  void add(const Record& record, std::size_t source) {
    const std::string work = keys_.of(record);
    if (record.is_published()) {
      const double seconds =
          std::stod(record.printed) / static_cast<double>(record.calls.value_or(1));
      for (const auto& [name, row] : places_[work]) rows_[row].seconds[source].push_back(seconds);
    } else if (record.timed) {
      const auto [place, is_new] = places_[work].try_emplace(record.case_name, rows_.size());
      if (is_new) rows_.push_back({&record, {}});
      rows_[place->second].seconds[source].push_back(record.median());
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
    const Record* record;
    std::map<std::size_t, std::vector<double>> seconds;  // by source
  };

  WorkKeys keys_;
  std::vector<Row> rows_;
  std::unordered_map<std::string, std::map<std::string, std::size_t>> places_;  // by work and name
};

}  // namespace

std::string render_side_by_side(std::span<const Result> results,
                                const std::vector<Section>& sections) {
  const std::vector<Source> sources = group_by_source(sections);
  if (sources.size() < 2) return "";
  Rows rows(results);
  for (std::size_t source = 0; source < sources.size(); ++source) {
    for (const Section* section : sources[source]) {
      for (const Block& block : section->blocks) {
        for (const Record& record : block.records) rows.add(record, source);
      }
    }
  }
  const std::set<std::size_t> shown = rows.paired_sources();
  if (shown.empty()) return "";

  MarkdownTable table{name_headers(), rows.cells(shown)};
  std::string notes = "- Times are per call: ours the median, published ones the mean.\n";
  std::vector<const Context*> contexts;
  contexts.reserve(shown.size());
  for (const std::size_t source : shown) contexts.push_back(&sources[source].front()->context());
  int number = 0;
  for (const Context* context : contexts) {
    table.headers.push_back(fmt::format("{}: {}", ++number, label_of(*context, contexts)));
    notes += fmt::format("- Column {}: {}\n", number, describe_source(*context));
  }
  return heading("Side by side") + table.render() + '\n' + notes;
}

}  // namespace halobench::bench
