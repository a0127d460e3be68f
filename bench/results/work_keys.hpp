#pragma once

#include <map>
#include <set>
#include <span>
#include <string>

#include "results/result.hpp"

namespace halobench::bench {

/// Tells which records did the same work, whatever run or release they are from.
class WorkKeys {
 public:
  /// Learns their kinds. Add all results before asking for a key.
  void add(std::span<const Result> results);

  /// Of the kind, variant, rank count and parameters. A parameter at its default counts as absent,
  /// as an older release may lack it. The case's name does not count, nor does how it was sampled.
  [[nodiscard]] std::string of(const Record& record) const;

  /// The same, with the case's name.
  [[nodiscard]] std::string with_name(const Record& record) const;

 private:
  /// Null unless the parameter names a file, and every result has a digest of what that holds.
  [[nodiscard]] const Value* file_digest(const Record& record, const std::string& parameter) const;

  std::set<std::pair<std::string, std::string>> plain_texts_;  // parameters without one, by kind
  std::map<std::string, KindInfo> kinds_;
};

}  // namespace halobench::bench
