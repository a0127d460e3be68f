#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "results/result.hpp"

// Reading and writing result files. No code outside this folder knows their keys.
namespace halobench::bench {

/// Throws InputError, naming the file.
Result read_result(const std::filesystem::path& path);

/// The .json files of a folder, if it is one, by name.
std::vector<std::filesystem::path> result_files_in(const std::filesystem::path& folder);

/// Reads files, and the files in folders, for tables and comparisons. It drops the time that a file
/// of 0.3.0 or earlier has for a wrong peer. Throws InputError, naming the file.
std::vector<Result> read_results(const std::vector<std::string>& paths);

/// Checks all that tables and comparisons rely on. Throws InputError.
Result parse_result(const std::string& text);

/// Gives a line to each record, so that files are easy to grep and to diff.
class ResultText {
 public:
  /// Records may have been appended since the last call, but not changed. The `provisional` ones
  /// follow them in this text alone.
  std::string of(const Result& result, std::span<const Record> provisional = {});

 private:
  std::string record_lines_;
  std::size_t records_ = 0;
};

/// The record's numbers, flags and texts, by their keys in the file.
Values scalars_of(const Record& record);

}  // namespace halobench::bench
