#include "report/csv.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_map>
#include <vector>

#include "core/parameter.hpp"
#include "report/section.hpp"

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
  void copy(const std::string& header, const Json& object, const char* key) {
    set(header, object.contains(key) ? cell(object[key]) : "");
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

void add_record(const Json& context, const Json& record, Sheet& sheet) {
  sheet.start_row();
  sheet.set("kind", cell(record.at("kind")));
  sheet.set("case", cell(record.at("case").at("name")));
  for (const char* key : {"variant", "ranks", "status"}) sheet.set(key, cell(record.at(key)));
  const Json none;
  const Json& times = is_timed(record) ? record["seconds_per_call"] : none;
  for (const char* key : {"median", "lower_quartile", "upper_quartile", "min"}) {
    sheet.copy(key + std::string("_seconds"), times, key);
  }
  sheet.copy("spread", times, "spread");
  for (const char* key : {"device", "gpus", "threads", "commit"}) sheet.copy(key, context, key);
  if (record.contains("printed")) sheet.copy("published", context, "published");

  for (const auto& [key, value] : record.at("case").get_ref<const Json::object_t&>()) {
    if (key != "name") sheet.set("case." + key, cell(value));
  }
  for (const auto& [key, value] : record.get_ref<const Json::object_t&>()) {
    // Without the prefix, a spreadsheet rounds a digest such as 1234e567 to a number.
    if (value.is_primitive()) sheet.set(key, (key == "digest" ? "0x" : "") + cell(value));
  }
}

}  // namespace

std::string render_csv(std::span<const Json> results) {
  Sheet sheet;
  for (const Json& result : results) {
    for (const Json& record : result.at("results")) add_record(result.at("context"), record, sheet);
  }
  return sheet.render();
}

}  // namespace halobench::bench
