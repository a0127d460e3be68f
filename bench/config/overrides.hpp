#pragma once

#include <string>
#include <vector>

#include "core/parameter_json.hpp"

namespace halobench::bench {

/// One `--set KEY=VALUE`.
struct Override {
  std::string key;
  std::string text;

  /// Throws InputError if there is no '='.
  static Override parse(const std::string& argument);

  /// The text as JSON; or, split at commas, as a list; or else as a string.
  [[nodiscard]] Json value() const;
  /// The same in canonical form. Throws InputError.
  [[nodiscard]] Json value_for(const Parameter& parameter) const;
  [[nodiscard]] std::string label() const { return "--set " + key; }
};

}  // namespace halobench::bench
