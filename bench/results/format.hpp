#pragma once

#include <span>
#include <string>

#include "results/result.hpp"

// The JSON of a result file. No other code knows its keys.
namespace halobench::bench {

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
