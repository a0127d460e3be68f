#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "json.hpp"

namespace halobench::bench {

inline constexpr int result_schema = 1;

/// Throws InputError, naming the file.
Json read_result(const std::filesystem::path& path);

/// The .json files of a folder, if it is one, by name.
std::vector<std::filesystem::path> result_files_in(const std::filesystem::path& folder);

/// Reads result files, and those of folders. Throws InputError, naming the file.
std::vector<Json> read_results(const std::vector<std::string>& paths);

/// Gives a line to each record, so that files are easy to grep and to diff.
class ResultText {
 public:
  /// Records may have been appended since the last call, but not changed.
  std::string of(const Json& result);

 private:
  std::string record_lines_;
  std::size_t records_ = 0;
};

}  // namespace halobench::bench
