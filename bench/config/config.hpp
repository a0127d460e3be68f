#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/files.hpp"
#include "core/json.hpp"
#include "core/parameter_json.hpp"
#include "core/suite.hpp"
#include "core/target.hpp"

namespace halobench::bench {

/// What a config says that a case must give.
struct Expectations {
  std::map<std::string, std::string> digests;  ///< by family, for its reproducible variants
  std::vector<Target> targets;

  /// Adds the `digests` and `targets` of a benchmark or case. Throws InputError.
  void add(const Json& object, const std::string& path, const Suite& suite);
};

/// One `--set KEY=VALUE` or `--axis KEY=V1,V2`.
struct Override {
  std::string key;
  std::string text;
  bool is_axis = false;

  /// Throws InputError if there is no '='.
  static Override parse(const std::string& argument, bool is_axis = false);

  /// The text as JSON; or as a list, if it is like `a,b`, `8 8 16`, `(8,8,16)` or `8x8x16`; or else
  /// as a string.
  [[nodiscard]] Json value() const;
  /// In canonical form: the one value, or each of an axis. Throws InputError.
  [[nodiscard]] std::vector<Json> values_for(const Parameter& parameter) const;
  [[nodiscard]] std::string label() const { return (is_axis ? "--axis " : "--set ") + key; }
};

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
  std::map<std::string, Json> settings{};  ///< by variant; see `find_settings`

  /// None if the case is meant for any rank count.
  [[nodiscard]] std::optional<int> required_ranks() const;
  /// The paths of the files that its parameters name.
  [[nodiscard]] std::vector<std::string> paths() const;
  [[nodiscard]] Workload workload(const FileReader& read) const;
  /// `kind/case/variant`, which filters see.
  [[nodiscard]] std::string id(const Variant& variant) const;
};

struct Config {
  Json document;  ///< as written, with a title added if it had none
  std::vector<Case> cases;
};

/// Throws InputError, naming the file, the key and the remedy.
Config parse_config(const ConfigSource& source, const std::vector<Override>& overrides,
                    const FileReader& read);

}  // namespace halobench::bench
