#include <fmt/format.h>

#include <algorithm>
#include <unordered_map>
#include <vector>

#include "core/parameter_json.hpp"
#include "report/report.hpp"
#include "report/section.hpp"
#include "results/result_file.hpp"

namespace halobench::bench {
namespace {

std::string text_cell(std::string text) {
  const std::size_t first = text.find_first_not_of(" \t\r\n");
  if (first != std::string::npos &&
      std::string_view("=+-@").find(text[first]) != std::string_view::npos) {
    text.insert(0, 1, '\'');
  }
  // Semicolons and tabs part the cells in some locales.
  if (text.find_first_of(",;\t\"\r\n") == std::string::npos) return text;
  std::string quoted = "\"";
  for (const char letter : text) quoted.append(letter == '"' ? 2 : 1, letter);
  return quoted + '"';
}

std::string cell(const Json& value) {
  if (value.is_number_float()) return fmt::format("{}", value.get<double>());
  if (value.is_number_integer()) return std::to_string(value.get<std::int64_t>());
  return text_cell(value_text(value));
}

/// Columns come in the order that they are first set.
class Sheet {
 public:
  void start_row() { rows_.emplace_back(); }

  void set(const std::string& header, std::string text) {
    const auto [column, is_new] = columns_.try_emplace(header, headers_.size());
    if (is_new) headers_.push_back(text_cell(header));
    std::vector<std::string>& row = rows_.back();
    row.resize(headers_.size());
    row[column->second] = std::move(text);
  }

  [[nodiscard]] std::string render() const {
    std::string text;
    const auto append = [&](const std::vector<std::string>& cells) {
      for (std::size_t at = 0; at < headers_.size(); ++at) {
        if (at < cells.size()) text += cells[at];
        text += at + 1 < headers_.size() ? "," : "\r\n";
      }
    };
    append(headers_);
    std::ranges::for_each(rows_, append);
    return text;
  }

 private:
  std::unordered_map<std::string, std::size_t> columns_;
  std::vector<std::string> headers_;
  std::vector<std::vector<std::string>> rows_;
};

void add_record(const Context& context, const std::map<std::string, std::string>& facts,
                const Record& record, Sheet& sheet) {
  sheet.start_row();
  sheet.set("kind", cell(record.kind));
  sheet.set("case", cell(record.case_name));
  sheet.set("variant", cell(record.variant));
  sheet.set("ranks", cell(record.ranks));
  sheet.set("status", to_string(record.status));
  const auto time = [&](double Times::* member) {
    return record.timed ? cell(record.timed->per_call.*member) : "";
  };
  sheet.set("median_seconds", time(&Times::median));
  sheet.set("lower_quartile_seconds", time(&Times::lower_quartile));
  sheet.set("upper_quartile_seconds", time(&Times::upper_quartile));
  sheet.set("min_seconds", time(&Times::min));
  sheet.set("spread", time(&Times::spread));
  for (const char* name : {"device", "gpus", "threads", "commit"}) sheet.set(name, "");
  for (const auto& [name, fact] : facts) sheet.set(name, cell(fact));
  if (!context.build_id.empty()) sheet.set("build_id", cell("0x" + context.build_id));
  if (context.machine) sheet.set("date", cell(context.machine->date));
  const auto add_speed_up = [&](const std::string& name, const std::optional<SpeedUp>& speed_up) {
    if (!speed_up) return;
    sheet.set(name, cell(speed_up->ratio));
    sheet.set(name + "_low", cell(speed_up->low));
    sheet.set(name + "_high", cell(speed_up->high));
  };
  add_speed_up("speed_up", record.speed_up);
  add_speed_up("speed_up_over_peer", record.speed_up_over_peer);
  if (record.is_published()) sheet.set("published", cell(context.published));

  for (const auto& [key, value] : record.parameters.get_ref<const Json::object_t&>())
    sheet.set("case." + key, cell(value));
  for (const auto& [key, value] : scalars_of(record)) {
    // Without the prefix, a spreadsheet rounds a digest such as 1234e567 to a number.
    const bool is_digest = key.ends_with("digest") && value.is_text();
    sheet.set(key, cell(is_digest ? Json("0x" + value.as<std::string>()) : to_json(value)));
  }
}

}  // namespace

std::string render_csv(std::span<const Result> results) {
  Sheet sheet;
  for (const Result& result : results) {
    const auto facts = facts_of(result.context);
    for (const Record& record : result.records) add_record(result.context, facts, record, sheet);
  }
  return sheet.render();
}

}  // namespace halobench::bench
