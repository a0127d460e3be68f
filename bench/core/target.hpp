#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/json.hpp"

namespace halobench::bench {

/// A limit on a variant's time: `times` the least time `of` some others, plus `microseconds`.
struct Target {
  /// In `of`, besides variants: an empty launch, and a copy of the variant's useful bytes.
  static constexpr const char* empty_launch = "empty_launch";
  static constexpr const char* copy = "copy";

  Json written;
  std::string variant;
  std::optional<std::string> phase{};  ///< of the call, if the limit is on that alone
  std::vector<std::string> of{};
  double times = 1;
  double microseconds = 0;

  /// Throws InputError, naming `path`. Any names will do, as they may be another release's.
  static Target parse(const Json& written, const std::string& path);
};

}  // namespace halobench::bench
