#include "core/table_style.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "core/json.hpp"
#include "core/parameter_json.hpp"
#include "halobench/input_error.hpp"

namespace halobench::bench {
namespace {

const Json& member(const Json& object, std::string_view path, const char* key) {
  if (!object.contains(key))
    throw InputError(key_path(std::string(path), key) + ": it is missing; add it");
  return object[key];
}

std::map<std::string, std::string> parse_texts(const Json& object, const std::string& path) {
  std::map<std::string, std::string> texts;
  require_any_object(object, path);
  for (const auto& item : object.items()) {
    texts[item.key()] = require_text(item.value(), key_path(path, item.key()));
  }
  return texts;
}

PublishedFigures::Entry parse_entry(const Json& entry, const std::string& path, Json parameters) {
  const auto seconds = parse_texts(member(entry, path, "seconds"), path + ".seconds");
  for (const auto& [variant, printed] : seconds) {
    if (is_printed_time(printed)) continue;
    throw InputError(key_path(path + ".seconds", variant) +
                     R"(: it is not a time; write seconds as printed, such as "0.2300")");
  }
  parameters.update(entry);
  parameters.erase("seconds");
  return {std::move(parameters), seconds};
}

PublishedFigures parse_published(const Json& block, const std::string& path) {
  require_object(block, path, {"credit", "calls", "parameters", "cases"});
  const Parameter calls{"calls", Type::integer, {}, "", 1, 1e9};
  PublishedFigures figures;
  figures.credit = require_text(member(block, path, "credit"), path + ".credit");
  if (block.contains("calls")) {
    figures.calls = normalize(calls, block["calls"], path + ".calls").get<std::int64_t>();
  }
  const Json shared = block.value("parameters", Json::object());
  require_any_object(shared, path + ".parameters");
  const Json& cases = member(block, path, "cases");
  require_list(cases, path + ".cases");
  for (std::size_t at = 0; at < cases.size(); ++at) {
    figures.entries.push_back(
        parse_entry(cases[at], fmt::format("{}.cases[{}]", path, at), shared));
  }
  return figures;
}

}  // namespace

TableStyle parse_table_style(const Json& config) {
  TableStyle style;
  if (!config.contains("table")) return style;
  const Json& table = config["table"];
  require_object(table, "table", {"variants", "columns", "labels", "total", "published"});
  style.has_total =
      normalize({"", Type::boolean, {}, ""}, table.value("total", Json(false)), "table.total");
  style.variants = static_cast<TableStyle::Variants>(
      require_one_of(require_text(table.value("variants", Json("down")), "table.variants"),
                     {"down", "across", "grid"}, "table.variants"));
  if (table.contains("columns")) {
    require_list(table["columns"], "table.columns");
    style.has_own_columns = true;
    style.columns.clear();
    for (const Json& column : table["columns"]) {
      const std::string path = fmt::format("table.columns[{}]", style.columns.size());
      require_object(column, path, {"header", "shows"});
      style.columns.push_back({require_text(member(column, path, "header"), path + ".header"),
                               require_text(member(column, path, "shows"), path + ".shows")});
    }
  }
  style.labels = parse_texts(table.value("labels", Json::object()), "table.labels");
  if (table.contains("published")) {
    style.published = parse_published(table["published"], "table.published");
  }
  return style;
}

bool is_printed_time(const std::string& text) {
  char* end = nullptr;
  const double seconds = std::strtod(text.c_str(), &end);
  return seconds > 0 && std::isnormal(seconds) && *end == '\0';
}

}  // namespace halobench::bench
