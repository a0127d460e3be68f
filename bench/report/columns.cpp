#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "core/parameter_json.hpp"
#include "core/units.hpp"
#include "report/parts.hpp"

namespace halobench::bench {
namespace {

using Cell = decltype(Column::cell);

/// A cell that formats one figure of the measurement, if the record has it.
template <class Format>
Cell measured(std::optional<double> Measurement::* member, Format format) {
  return [=](const Block& /*block*/, const Record& record) -> std::string {
    const std::optional<double> figure = record.timed ? *record.timed.*member : std::nullopt;
    return figure ? format(*figure) : "";
  };
}

std::string devices(const Block& block, const Record& record) {
  if (!has_started(block.result->context)) return format_count(record.ranks, "rank");
  const auto& machine = block.machine();
  const int gpus = machine ? machine->gpus : record.ranks;
  if (gpus == 0) return format_count(record.ranks, "CPU rank");
  return gpus == record.ranks ? std::to_string(gpus)
                              : fmt::format("{} ({} ranks)", gpus, record.ranks);
}

std::string total_seconds(const Block& /*block*/, const Record& record) {
  if (!record.timed) return record.printed;
  const double seconds = record.timed->total_seconds;
  return seconds >= 0.001 ? fmt::format("{:.4f}", seconds) : fmt::format("{:.7f}", seconds);
}

Column configured_column(const Section& section, const TableStyle::Column& wanted) {
  if (wanted.shows == "variant") {
    return {wanted.header,
            [&section](const Block&, const Record& record) { return section.label(record); }, false,
            true};
  }
  if (wanted.shows == "total_seconds") return {wanted.header, total_seconds};
  if (wanted.shows == "devices") return {wanted.header, devices, true};
  if (wanted.shows == "case")
    return {wanted.header, [](const Block&, const Record& record) { return record.case_name; },
            true};
  const auto parameter = [key = wanted.shows](const Block&, const Record& record) -> std::string {
    const Json value = record.parameters.value(key, Json(""));
    const bool is_cube = key == "n_cell" && value.is_array() && value.size() == 3 &&
                         value[0] == value[1] && value[1] == value[2];
    return value_text(value) + (is_cube ? "^3" : "");
  };
  return {wanted.header, parameter, true};
}

std::string per_call(const Block& /*block*/, const Record& record) {
  if (record.status == Status::failed) return "failed";
  return record.timed ? format_seconds(record.median()) : "";
}

std::string spread(const Block& /*block*/, const Record& record) {
  if (!record.timed) return "";
  constexpr int fewest_for_quartiles = 5;
  const Times& times = record.timed->per_call;
  if (times.sample_count < fewest_for_quartiles) return format_count(times.sample_count, "sample");
  return fmt::format("±{:.1f}%{}", 100 * times.spread, record.timed->is_noisy ? " noisy" : "");
}

/// The processor time for one rank's share of a weak series, or for the whole of a strong one.
/// Ranks that share a GPU, or split a CPU's cores, add no hardware.
double scaling_cost(const Machine& machine, const Record& record) {
  const double processors = machine.gpus > 0 ? machine.gpus : 1.0 * record.ranks * machine.threads;
  const bool is_weak = record.parameters.value("scaling", Json()) == "weak";
  return record.median() * processors / (is_weak ? record.ranks : 1);
}

/// Parallel efficiency against the smallest run of each series.
Column efficiency_column(const Section& section) {
  std::map<std::pair<int, std::string>, double> first_costs;
  std::map<const Record*, std::string> cells;
  for (const Block& block : section.blocks) {  // by rising rank count within a series
    const auto& machine = block.machine();
    for (const Record& record : block.records) {
      if (!record.series || !record.timed || !machine) continue;
      const double cost = scaling_cost(*machine, record);
      const auto first = first_costs.try_emplace({*record.series, record.variant}, cost).first;
      cells[&record] = format_percent(first->second / cost);
    }
  }
  return {"Efficiency", [cells](const Block&, const Record& record) {
            return cells.contains(&record) ? cells.at(&record) : "";
          }};
}

Cell speed_up(bool over_peer) {
  return [=](const Block& block, const Record& record) -> std::string {
    const Record* baseline = block.baseline_of(record, over_peer);
    return baseline == nullptr ? "" : format_ratio(baseline->median() / record.median());
  };
}

/// A config is stored as it was written: a scalar stands for all directions, and 0 and 1 for false
/// and true.
bool is_same_value(const Json& wanted, const Json& actual) {
  if (actual.is_boolean() && wanted.is_number()) return wanted == (actual.get<bool>() ? 1 : 0);
  if (!actual.is_array() || (wanted.is_array() && wanted.size() != actual.size())) {
    return wanted == actual;
  }
  for (std::size_t at = 0; at < actual.size(); ++at) {
    if (!is_same_value(wanted.is_array() ? wanted[at] : wanted, actual[at])) return false;
  }
  return true;
}

/// The figure printed for this very case and variant, if there is one.
std::string published_seconds(const PublishedFigures& published, const Record& record) {
  Json parameters = record.parameters;
  parameters["ranks"] = record.ranks;
  for (const auto& entry : published.entries) {
    const auto printed = entry.seconds.find(record.variant);
    bool matches = printed != entry.seconds.end();
    for (const auto& item : entry.parameters.items()) {
      matches = matches && is_same_value(item.value(), parameters.value(item.key(), Json()));
    }
    if (matches) return printed->second;
  }
  return "";
}

Column published_column(const Section& section, const PublishedFigures& published) {
  if (!published.calls) {
    return {"Published speed-up",
            [&published](const Block& block, const Record& record) -> std::string {
              const Record* baseline = block.baseline_of(record, false);
              const std::string slow =
                  baseline == nullptr ? "" : published_seconds(published, *baseline);
              const std::string fast = published_seconds(published, record);
              return slow.empty() || fast.empty() ? ""
                                                  : format_ratio(std::stod(slow) / std::stod(fast));
            }};
  }
  const bool is_per_call = section.departs_from_published_calls();
  const auto calls = static_cast<double>(*published.calls);
  const auto cell = [&published, is_per_call, calls](const Block&, const Record& record) {
    std::string printed = published_seconds(published, record);
    if (printed.empty() || !is_per_call) return printed;
    return format_seconds(std::stod(printed) / calls);
  };
  return {is_per_call ? "Published per call" : "Published time", cell};
}

std::string format_figure(const Record& record, const std::string& key, Unit unit) {
  const Value* const figure = record.figures.lookup(key);
  if (figure == nullptr) return "";
  if (figure->is_text()) return figure->as<std::string>();
  const auto value = figure->as<double>();
  switch (unit) {
    case Unit::text:
      return value_text(to_json(*figure));
    case Unit::ratio:
      return format_ratio(value);
    case Unit::count:
      return fmt::format("{:.0f}", value);
    case Unit::seconds:
      return format_seconds(value);
    case Unit::bytes:
      return format_bytes(value);
    case Unit::scientific:
      return format_scientific(value);
    case Unit::nanoseconds_each:
      break;
  }
  return record.timed && value > 0 ? format_number(1e9 * record.median() / value) : "";
}

std::vector<Column> own_columns(const Block& block) {
  std::vector<Column> columns;
  for (const FigureColumn& column : block.result->kinds.at(block.id().kind).columns) {
    columns.push_back({column.header, [&column](const Block&, const Record& record) {
                         const std::string second =
                             format_figure(record, column.second_key, column.unit);
                         return format_figure(record, column.key, column.unit) +
                                (second.empty() ? "" : " / " + second);
                       }});
  }
  return columns;
}

std::vector<Column> timing_columns(const Section& section) {
  std::vector<Column> columns{{"Per call", per_call},
                              {"Spread", spread},
                              {"Speed-up", speed_up(false)},
                              {"Over peer", speed_up(true)},
                              efficiency_column(section)};
  if (const auto& published = section.style().published) {
    columns.push_back(published_column(section, *published));
  }
  const auto gigabytes = [](double rate) { return format_number(rate / 1e9); };
  columns.push_back({"GB/s", measured(&Measurement::bytes_per_second, gigabytes)});
  columns.push_back({"Of copy", measured(&Measurement::share_of_copy, format_percent)});
  return columns;
}

bool is_blank(const Column& column, const Section& section) {
  return std::ranges::all_of(section.blocks, [&](const Block& block) {
    return std::ranges::all_of(
        block.records, [&](const Record& record) { return column.cell(block, record).empty(); });
  });
}

}  // namespace

std::vector<Column> choose_columns(const Section& section) {
  std::vector<Column> columns;
  const bool is_check = section.context().is_check_only;
  for (const auto& wanted : is_check ? TableStyle().columns : section.style().columns) {
    columns.push_back(configured_column(section, wanted));
  }
  const bool mixes_rank_counts = std::ranges::any_of(section.results, [&](const Result* result) {
    return result->context.ranks != section.context().ranks;
  });
  if (mixes_rank_counts && (is_check || std::ranges::count(section.style().columns, "devices",
                                                           &TableStyle::Column::shows) == 0)) {
    columns.push_back({"Devices", devices, true});
  }
  if (is_check) {
    columns.push_back(
        {"Status", [](const Block&, const Record& one) { return to_string(one.status); }});
    columns.push_back({"Digest", [](const Block&, const Record& one) { return one.digest; }});
  }
  const auto add_filled = [&](const std::vector<Column>& more) {
    std::ranges::copy_if(more, std::back_inserter(columns),
                         [&](const Column& column) { return !is_blank(column, section); });
  };
  if (!is_check && !section.context().is_published()) add_filled(timing_columns(section));
  add_filled(own_columns(section.blocks.front()));
  return columns;
}

}  // namespace halobench::bench
