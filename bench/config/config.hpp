#pragma once

#include <optional>
#include <string>
#include <vector>

#include "config/expectations.hpp"
#include "config/overrides.hpp"
#include "core/files.hpp"
#include "core/json.hpp"
#include "core/suite.hpp"

namespace halobench::bench {

/// One workload, with inheritance, axes and overrides applied.
struct Case {
  const Suite* suite = nullptr;
  int number = 0;      ///< its place among all cases of the config
  std::string origin;  ///< file and key, for messages
  std::string name;
  Json parameters;  ///< every parameter that has a value, in canonical form
  Variants variants;
  Expectations expected;
  int ranks = 0;                ///< that it is planned for; see `assign_ranks`
  std::optional<int> series{};  ///< under scaling, the number of the first case that it scales with

  /// None if the case is meant for any rank count.
  [[nodiscard]] std::optional<int> required_ranks() const;
  /// Of the files that it names.
  [[nodiscard]] std::vector<std::string> paths() const;
  /// It reads through `files`.
  [[nodiscard]] Workload workload(InputFiles& files) const;
  /// `kind/case/variant`, which filters see.
  [[nodiscard]] std::string id(const Variant& variant) const;
};

struct Config {
  Json document;  ///< as written, with a title added if it had none
  std::vector<Case> cases;
};

/// Throws InputError, naming the file, the key and the mend.
Config parse_config(const ConfigSource& source, const std::vector<Override>& overrides);

}  // namespace halobench::bench
