#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/json.hpp"

namespace halobench::bench {

/// Other people's total times, as they printed them.
struct PublishedFigures {
  struct Entry {
    Json parameters;                             ///< a case must match all of these
    std::map<std::string, std::string> seconds;  ///< by variant
  };

  std::string credit;
  /// None if the times are of other work than our calls, so that only their ratios compare.
  std::optional<std::int64_t> calls;
  std::vector<Entry> entries;
};

/// The `table` block of a config.
struct TableStyle {
  struct Column {
    std::string header;
    std::string shows;  ///< "case", "variant", "devices", "total_seconds" or a parameter
  };

  /// `grid` is `down`, after a table with a row for each case and a column for each variant.
  enum class Variants : std::uint8_t { down, across, grid };

  Variants variants = Variants::down;
  bool has_own_columns = false;
  bool has_total = false;  ///< the cases are parts of one run
  std::vector<Column> columns{{"Case", "case"}, {"Variant", "variant"}};
  std::map<std::string, std::string> labels;  ///< by variant
  std::optional<PublishedFigures> published;
};

/// Throws InputError.
TableStyle parse_table_style(const Json& config);

/// Whether `text` is a positive number, and nothing else.
bool is_printed_time(const std::string& text);

}  // namespace halobench::bench
