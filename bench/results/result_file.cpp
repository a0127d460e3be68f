#include "results/result_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <limits>
#include <stdexcept>

#include "core/files.hpp"
#include "core/json_text.hpp"
#include "halobench/input_error.hpp"

namespace halobench::bench {

namespace {

namespace fs = std::filesystem;

constexpr std::int64_t max_mebibytes = 1024;

/// What tells a record from the others, and where it stands among them.
void require_identity(const Json& record) {
  const auto is_count = [](const Json& value) {
    return value.is_number_unsigned() && value <= std::numeric_limits<int>::max();
  };
  const bool has_names = record.at("kind").is_string() && record.at("variant").is_string() &&
                         record.at("case").at("name").is_string();
  const Json& number = record.at("case_number");
  if (!has_names || !is_count(record.at("ranks")) || !is_count(number) ||
      !is_count(record.value("series", number))) {
    throw std::runtime_error("a record's name or number is of the wrong type");
  }
}

Json parse_result(const std::string& text) {
  Json result = parse_json(text);
  if (!result.contains("schema") || !result.contains("results")) {
    throw InputError("it is not a result file; name one that a run saved");
  }
  if (result["schema"] != result_schema) {
    throw InputError(fmt::format("its schema is {}, and this halobench reads {}; use a newer one",
                                 quote(result["schema"]), result_schema));
  }
  require_any_object(result.at("context"), "context");
  std::ranges::for_each(result["results"].get_ref<const Json::array_t&>(), require_identity);
  return result;
}

/// Samples are four fifths of a file, and no table reads them.
std::string without_samples(const std::string& text) {
  constexpr std::string_view key = "\"samples\":";
  std::string rest;
  std::size_t from = 0;
  for (std::size_t at = text.find(key); at != std::string::npos; at = text.find(key, at + 1)) {
    const std::size_t open = text.find_first_not_of(' ', at + key.size());
    if (open == std::string::npos || text[open] != '[') continue;
    const std::size_t close = open + 1 + std::strspn(&text[open + 1], "0123456789.eE+-, \t\r\n");
    rest.append(text, from, open + 1 - from);
    from = close;
  }
  return rest.append(text, from);
}

}  // namespace

void naming_file(const fs::path& path, const std::function<void()>& read) {
  try {
    read();
  } catch (const InputError& error) {
    throw error.within(path.string());
  } catch (const std::exception& error) {
    throw InputError(
        fmt::format("{}: it is a damaged result file ({})", path.string(), error.what()));
  }
}

Json read_result(const fs::path& path) {
  const std::string text = read_file(path, max_mebibytes);
  Json result;
  naming_file(path, [&] { result = parse_result(text); });
  return result;
}

std::vector<fs::path> result_files_in(const fs::path& folder) {
  std::error_code ignored;
  std::vector<fs::path> files;
  for (const auto& entry : fs::directory_iterator(folder, ignored)) {
    if (entry.path().extension() == ".json") files.push_back(entry.path());
  }
  std::ranges::sort(files);
  return files;
}

ResultFiles::ResultFiles(const std::vector<std::string>& paths) {
  for (const std::string& path : paths) {
    std::error_code ignored;  // reading the file reports it
    const auto files =
        fs::is_directory(path, ignored) ? result_files_in(path) : std::vector<fs::path>{path};
    if (files.empty()) throw InputError(path + ": it holds no .json file; name a result");
    paths_.insert(paths_.end(), files.begin(), files.end());
  }
  for (const fs::path& file : paths_) {
    const std::string text = without_samples(read_file(file, max_mebibytes));
    naming_file(file, [&] { results_.push_back(parse_result(text)); });
  }
}

std::string ResultText::of(const Json& result, const Json& provisional) {
  for (const Json& records = result["results"]; records_ < records.size(); ++records_) {
    record_lines_ += records_ == 0 ? "\n  " : ",\n  ";
    record_lines_ += one_line(records[records_]);
  }
  std::string text = "{";
  for (const auto& item : result.items()) {
    if (item.key() == "results") continue;
    text += fmt::format("\n \"{}\": {},", item.key(), one_line(item.value()));
  }
  text += "\n \"results\": [" + record_lines_;
  for (const Json& record : provisional)
    text += (text.back() == '[' ? "\n  " : ",\n  ") + one_line(record);
  return text + "\n ]\n}\n";
}

}  // namespace halobench::bench
