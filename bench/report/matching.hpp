#pragma once

#include <map>
#include <string>

#include "core/json.hpp"

namespace halobench::bench {

/// Tells which records did the same work, whatever run or release they are from.
class WorkKeys {
 public:
  WorkKeys();

  /// Of the kind, variant, rank count and parameters. A parameter at its default counts as absent,
  /// and those that only steer the sampling do not count; nor does the case's name.
  [[nodiscard]] std::string of(const Json& record) const;

 private:
  std::map<std::string, Json> defaults_;  // by kind
};

}  // namespace halobench::bench
