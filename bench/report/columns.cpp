#include "report/columns.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/parameter.hpp"
#include "core/suite.hpp"
#include "core/units.hpp"
#include "report/scaling.hpp"

namespace halobench::bench {
namespace {

using Cell = decltype(Column::cell);

/// A cell that formats the record's figure `key`, if it has it.
template <class Format>
Cell figure(const char* key, Format format) {
  return [=](const Block& /*block*/, const Json& record) -> std::string {
    return record.contains(key) ? format(record[key]) : "";
  };
}

std::string devices(const Block& block, const Json& record) {
  const int ranks = record.at("ranks");
  if (!has_started(*block.context)) return format_count(ranks, "rank");
  const int gpus = block.context->value("gpus", ranks);
  if (gpus == 0) return format_count(ranks, "CPU rank");
  return gpus == ranks ? std::to_string(gpus) : fmt::format("{} ({} ranks)", gpus, ranks);
}

std::string total_seconds(const Block& /*block*/, const Json& record) {
  if (record.contains("printed")) return record["printed"];
  if (!is_timed(record)) return "";
  const double seconds = record.at("total_seconds");
  return seconds >= 0.001 ? fmt::format("{:.4f}", seconds) : fmt::format("{:.7f}", seconds);
}

Column configured_column(const Section& section, const TableStyle::Column& wanted) {
  if (wanted.shows == "variant") {
    return {wanted.header,
            [&section](const Block&, const Json& record) { return section.label(record); }, false,
            true};
  }
  if (wanted.shows == "total_seconds") return {wanted.header, total_seconds};
  if (wanted.shows == "devices") return {wanted.header, devices, true};
  const std::string key = wanted.shows == "case" ? "name" : wanted.shows;
  const auto parameter = [key](const Block&, const Json& record) -> std::string {
    const Json value = record.at("case").value(key, Json(""));
    const bool is_cube = key == "n_cell" && value.is_array() && value.size() == 3 &&
                         value[0] == value[1] && value[1] == value[2];
    return value_text(value) + (is_cube ? "^3" : "");
  };
  return {wanted.header, parameter, true};
}

std::string per_call(const Block& /*block*/, const Json& record) {
  if (record.at("status") == "failed") return "failed";
  return is_timed(record) ? format_seconds(median_seconds(record)) : "";
}

std::string spread(const Block& /*block*/, const Json& record) {
  if (!is_timed(record)) return "";
  constexpr int fewest_for_quartiles = 5;
  const int samples = record["seconds_per_call"].at("sample_count");
  if (samples < fewest_for_quartiles) return format_count(samples, "sample");
  return fmt::format("±{:.1f}%{}", 100 * record["seconds_per_call"].at("spread").get<double>(),
                     record.value("noisy", false) ? " noisy" : "");
}

Cell speed_up(bool over_peer) {
  return [=](const Block& block, const Json& record) -> std::string {
    const Json* baseline = find_baseline(block, record, over_peer);
    return baseline == nullptr ? ""
                               : format_ratio(median_seconds(*baseline) / median_seconds(record));
  };
}

/// A scalar stands for all directions, and 0 and 1 for false and true.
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
std::string published_seconds(const PublishedFigures& published, const Json& record) {
  Json parameters = record.at("case");
  parameters["ranks"] = record.at("ranks");
  for (const auto& entry : published.entries) {
    const auto printed = entry.seconds.find(record.at("variant"));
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
            [&published](const Block& block, const Json& record) -> std::string {
              const Json* baseline = find_baseline(block, record, false);
              const std::string slow =
                  baseline == nullptr ? "" : published_seconds(published, *baseline);
              const std::string fast = published_seconds(published, record);
              return slow.empty() || fast.empty() ? ""
                                                  : format_ratio(std::stod(slow) / std::stod(fast));
            }};
  }
  const bool is_per_call = section.departs_from_published_calls();
  const auto calls = static_cast<double>(*published.calls);
  const auto cell = [&published, is_per_call, calls](const Block&, const Json& record) {
    std::string printed = published_seconds(published, record);
    if (printed.empty() || !is_per_call) return printed;
    return format_seconds(std::stod(printed) / calls);
  };
  return {is_per_call ? "Published per call" : "Published time", cell};
}

std::string format_figure(const Json& record, const std::string& key, Unit unit) {
  if (!record.contains(key)) return "";
  const double value = unit == Unit::text ? 0 : record[key].get<double>();
  switch (unit) {
    case Unit::text:
      return record[key];
    case Unit::ratio:
      return format_ratio(value);
    case Unit::count:
      return fmt::format("{:.0f}", value);
    case Unit::seconds:
      return format_seconds(value);
    case Unit::bytes:
      return format_bytes(value);
    case Unit::scientific:
      return fmt::format("{:.1e}", value);
    case Unit::nanoseconds_each:
      break;
  }
  return is_timed(record) && value > 0 ? format_number(1e9 * median_seconds(record) / value) : "";
}

/// None for a kind that this build lacks.
std::vector<Column> own_columns(const std::string& kind) {
  const auto suite = std::ranges::find(suites(), kind, &Suite::kind);
  std::vector<Column> columns;
  if (suite == suites().end()) return columns;
  for (const FigureColumn& column : suite->columns) {
    columns.push_back({column.header, [&column](const Block&, const Json& record) {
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
  if (const auto& published = section.style.published) {
    columns.push_back(published_column(section, *published));
  }
  const auto gigabytes = [](double rate) { return format_number(rate / 1e9); };
  columns.push_back({"GB/s", figure("bytes_per_second", gigabytes)});
  columns.push_back({"Of copy", figure("share_of_copy", format_percent)});
  return columns;
}

bool is_blank(const Column& column, const Section& section) {
  return std::ranges::all_of(section.blocks, [&](const Block& block) {
    return std::ranges::all_of(
        block.records, [&](const Json* record) { return column.cell(block, *record).empty(); });
  });
}

}  // namespace

std::vector<Column> choose_columns(const Section& section) {
  std::vector<Column> columns;
  const bool is_check = section.is_check_only();
  for (const auto& wanted : is_check ? TableStyle().columns : section.style.columns) {
    columns.push_back(configured_column(section, wanted));
  }
  const bool mixes_rank_counts = std::ranges::any_of(section.results, [&](const Json* result) {
    return result->at("context").value("ranks", 0) != section.context().value("ranks", 0);
  });
  if (mixes_rank_counts && (is_check || std::ranges::count(section.style.columns, "devices",
                                                           &TableStyle::Column::shows) == 0)) {
    columns.push_back({"Devices", devices, true});
  }
  if (is_check) {
    const auto text = [](const Json& value) { return value.get<std::string>(); };
    columns.push_back({"Status", figure("status", text)});
    columns.push_back({"Digest", figure("digest", text)});
  }
  const auto add_filled = [&](const std::vector<Column>& more) {
    std::ranges::copy_if(more, std::back_inserter(columns),
                         [&](const Column& column) { return !is_blank(column, section); });
  };
  if (!is_check && !section.is_published()) add_filled(timing_columns(section));
  add_filled(own_columns(section.blocks.front().kind()));
  return columns;
}

const Json* find_baseline(const Block& block, const Json& record, bool among_peers) {
  if (!is_timed(record) || is_peer(record)) return nullptr;
  const auto found = std::ranges::find_if(block.records, [&](const Json* other) {
    return is_timed(*other) && is_peer(*other) == among_peers &&
           other->value("family", "") == record.value("family", "");
  });
  return found == block.records.end() || *found == &record ? nullptr : *found;
}

}  // namespace halobench::bench
