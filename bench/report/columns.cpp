#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <map>

#include "core/parameter_json.hpp"
#include "core/units.hpp"
#include "report/parts.hpp"
#include "report/report.hpp"

namespace halobench::bench {
namespace {

using Cell = decltype(Column::cell);

std::string devices(const Block& block, const Record& record) {
  if (!has_started(block.result->context)) return format_count(record.ranks, "rank");
  const auto& machine = block.machine();
  const int gpus = machine ? machine->gpus : record.ranks;
  if (gpus == 0) return format_count(record.ranks, "CPU rank");
  return gpus == record.ranks ? std::to_string(gpus)
                              : fmt::format("{} ({} ranks)", gpus, record.ranks);
}

/// What stands in place of a time.
std::string without_time(const Record& record) {
  if (record.status == Status::failed) return "failed";
  return record.is_wrong_peer() ? "wrong" : "";
}

std::string total_seconds(const Block& /*block*/, const Record& record) {
  if (!record.timed) return record.is_published() ? record.printed : without_time(record);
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
  return record.timed ? format_seconds(record.median()) : without_time(record);
}

std::string spread(const Block& /*block*/, const Record& record) {
  if (!record.timed) return "";
  constexpr int fewest_for_quartiles = 5;
  const Times& times = record.timed->per_call;
  if (times.sample_count < fewest_for_quartiles) return format_count(times.sample_count, "sample");
  return fmt::format("±{:.1f}%{}", 100 * times.spread,
                     record.timed->is_noisy || record.timed->was_busy ? " noisy" : "");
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
    const auto& known = block.machine();
    if (!known) continue;
    const Machine& machine = *known;
    for (const Record& record : block.records) {
      if (!record.series || !record.timed) continue;
      const double cost = scaling_cost(machine, record);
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
    const Record* baseline = find_baseline(block.records, record, over_peer);
    return baseline == nullptr ? "" : format_speed_up(record, *baseline);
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
              const Record* baseline = find_baseline(block.records, record, false);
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

/// Whose code a row ran, and under which name.
std::string code(const Block& /*block*/, const Record& record) {
  if (!record.is_peer()) return "halobench " + record.variant;
  return record.peer.empty() ? "a peer" : record.peer;
}

std::string gigabytes_per_second(const Block& /*block*/, const Record& record) {
  const auto rate = record.timed ? record.timed->bytes_per_second : std::nullopt;
  return rate ? format_number(*rate / 1e9) : "";
}

/// A file of 0.3.0 or earlier has only the share of a large copy.
std::string share_of_copy(const Block& /*block*/, const Record& record) {
  if (!record.timed) return "";
  const Measurement& timed = *record.timed;
  if (timed.copy_seconds) return format_percent(*timed.copy_seconds / record.median());
  return timed.share_of_copy ? format_percent(*timed.share_of_copy) : "";
}

std::vector<Column> timing_columns(const Section& section) {
  std::vector<Column> columns{{"Code", code},
                              {"Per call", per_call},
                              {"Spread", spread},
                              {"Speed-up", speed_up(false)},
                              {"Over peer", speed_up(true)},
                              efficiency_column(section)};
  if (const auto& published = section.style().published)
    columns.push_back(published_column(section, *published));
  columns.push_back({"GB/s", gigabytes_per_second});
  columns.push_back({"Of copy", share_of_copy});
  return columns;
}

/// The headers of `timing_columns`, with those that a published table needs most first.
constexpr std::array headers_by_need{"Code",
                                     "Per call",
                                     "Speed-up",
                                     "Efficiency",
                                     "Published time",
                                     "Published per call",
                                     "Published speed-up",
                                     "Over peer",
                                     "Spread",
                                     "GB/s",
                                     "Of copy"};

/// Ignores case, and takes a hyphen or an underscore for a space.
bool is_same_header(const std::string& a, const std::string& b) {
  const auto plain = [](unsigned char letter) {
    return letter == '-' || letter == '_' ? ' ' : std::tolower(letter);
  };
  return std::ranges::equal(a, b, {}, plain, plain);
}

/// A table in a config's own layout gets four more columns, so that it fits a pull request.
void keep_defaults(const Section& section, std::vector<Column>& columns) {
  const TableStyle& style = section.style();
  const auto drop = [&](const char* header) {
    std::erase_if(columns, [&](const Column& column) { return column.header == header; });
  };
  if (!style.has_own_columns) drop("Code");
  if (!style.has_own_columns && !style.published) return;
  const bool shows_total =
      std::ranges::count(style.columns, "total_seconds", &TableStyle::Column::shows) > 0;
  if (shows_total && style.published && !section.departs_from_published_calls()) drop("Per call");
  constexpr std::size_t most = 4;
  const auto need = [](const Column& column) {
    return std::ranges::find(headers_by_need, column.header);
  };
  // Among columns of equal need, the last goes first.
  while (columns.size() > most) columns.erase(std::ranges::minmax_element(columns, {}, need).max);
}

/// In the order that they are named. A name with a comma, which the command line splits at, is
/// given by its part before the comma.
std::vector<Column> named_columns(const std::vector<Column>& columns,
                                  const std::vector<std::string>& wanted) {
  std::vector<Column> chosen;
  for (const std::string& name : wanted) {
    std::ranges::copy_if(columns, std::back_inserter(chosen), [&](const Column& column) {
      return is_same_header(column.header.substr(0, column.header.find(',')), name);
    });
  }
  return chosen;
}

bool is_blank(const Column& column, const Section& section) {
  return std::ranges::all_of(section.blocks, [&](const Block& block) {
    return std::ranges::all_of(
        block.records, [&](const Record& record) { return column.cell(block, record).empty(); });
  });
}

}  // namespace

std::vector<Column> choose_columns(const Section& section, const std::vector<std::string>& wanted) {
  std::vector<Column> columns;
  const bool is_check = section.context().is_check_only;
  for (const auto& column : is_check ? TableStyle().columns : section.style().columns) {
    columns.push_back(configured_column(section, column));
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
  std::vector<Column> further;
  if (!is_check && !section.context().is_published()) further = timing_columns(section);
  std::ranges::move(own_columns(section.blocks.front()), std::back_inserter(further));
  std::erase_if(further, [&](const Column& column) { return is_blank(column, section); });
  if (wanted.empty()) {
    if (!is_check) keep_defaults(section, further);
  } else if (std::ranges::none_of(
                 wanted, [](const std::string& name) { return is_same_header(name, "all"); })) {
    further = named_columns(further, wanted);
  }
  std::ranges::move(further, std::back_inserter(columns));
  return columns;
}

void require_known_columns(std::span<const Result> results,
                           const std::vector<std::string>& columns) {
  std::vector<std::string> known{"all"};
  const auto add = [&](const std::string& header) {
    const std::string name = header.substr(0, header.find(','));
    if (std::ranges::count(known, name) == 0) known.push_back(name);
  };
  std::ranges::for_each(headers_by_need, add);
  for (const Result& result : results) {
    for (const auto& column : result.context.config.style.columns) add(column.header);
    for (const auto& [name, kind] : result.kinds) {
      for (const FigureColumn& column : kind.columns) add(column.header);
    }
  }
  for (const std::string& name : columns) {
    if (std::ranges::none_of(
            known, [&](const std::string& header) { return is_same_header(header, name); }))
      require_one_of(name, known, "--columns");
  }
}

}  // namespace halobench::bench
