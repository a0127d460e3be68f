#include "report/result_file.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "config/files.hpp"
#include "config/json_text.hpp"
#include "halobench/input_error.hpp"
#include "report/report.hpp"

namespace halobench::bench {

namespace fs = std::filesystem;

Json read_result(const fs::path& path) {
  constexpr std::int64_t max_mebibytes = 1024;
  const std::string text = read_file(path, max_mebibytes);
  try {
    Json result = parse_json(text);
    if (!result.contains("schema") || !result.contains("results")) {
      throw InputError("it is not a result file; name one that a run saved");
    }
    if (result["schema"] != result_schema) {
      throw InputError(fmt::format("its schema is {}, and this halobench reads {}; use a newer one",
                                   quote(result["schema"]), result_schema));
    }
    render_results({&result, 1});  // finds what is missing while the file's name is at hand
    return result;
  } catch (const Json::exception& error) {
    throw InputError(
        fmt::format("{}: it is a damaged result file ({})", path.string(), error.what()));
  } catch (const InputError& error) {
    throw error.within(path.string());
  }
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

std::vector<Json> read_results(const std::vector<std::string>& paths) {
  std::vector<Json> results;
  for (const std::string& path : paths) {
    std::error_code ignored;  // reading the file reports it
    const auto files =
        fs::is_directory(path, ignored) ? result_files_in(path) : std::vector<fs::path>{path};
    if (files.empty()) throw InputError(path + ": it holds no .json file; name a result");
    for (const fs::path& file : files) results.push_back(read_result(file));
  }
  return results;
}

std::string ResultText::of(const Json& result) {
  for (const Json& records = result["results"]; records_ < records.size(); ++records_) {
    record_lines_ += records_ == 0 ? "\n  " : ",\n  ";
    record_lines_ += one_line(records[records_]);
  }
  std::string text = "{";
  for (const auto& item : result.items()) {
    if (item.key() == "results") continue;
    text += fmt::format("\n \"{}\": {},", item.key(), one_line(item.value()));
  }
  return text + "\n \"results\": [" + record_lines_ + "\n ]\n}\n";
}

}  // namespace halobench::bench
