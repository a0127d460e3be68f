#include "results/result_file.hpp"

#include <algorithm>

#include "core/files.hpp"
#include "halobench/input_error.hpp"

namespace halobench::bench {

namespace fs = std::filesystem;

Result read_result(const fs::path& path) {
  constexpr std::int64_t max_mebibytes = 1024;
  const std::string text = read_file(path, max_mebibytes);
  try {
    return parse_result(text);
  } catch (const InputError& error) {
    throw error.within(path.string());
  }
}

std::vector<fs::path> result_files_in(const fs::path& folder) {
  std::error_code ignored;
  std::vector<fs::path> files;
  for (const auto& entry : fs::directory_iterator(folder, ignored)) {
    // macOS leaves a hidden "._NAME.json" beside each file that it copies.
    const bool is_hidden = entry.path().filename().string().starts_with('.');
    if (entry.path().extension() == ".json" && !is_hidden) files.push_back(entry.path());
  }
  std::ranges::sort(files);
  return files;
}

std::vector<Result> read_results(const std::vector<std::string>& paths) {
  std::vector<Result> results;
  for (const std::string& path : paths) {
    std::error_code ignored;  // reading the file reports it
    const auto files =
        fs::is_directory(path, ignored) ? result_files_in(path) : std::vector<fs::path>{path};
    if (files.empty()) throw InputError(path + ": it holds no .json file; name a result");
    std::ranges::transform(files, std::back_inserter(results), read_result);
  }
  for (Result& result : results) {
    for (Record& record : result.records) {
      if (record.is_wrong_peer()) record.timed.reset();
    }
  }
  return results;
}

}  // namespace halobench::bench
