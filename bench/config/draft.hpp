#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "config/config.hpp"

namespace halobench::bench {

inline constexpr std::size_t max_cases = 10'000;

/// A case before its axes are expanded: the defaults, then the benchmark's keys, then the case's,
/// then the command line's.
struct Draft {
  explicit Draft(const Suite& of_kind);

  /// Adds the parameter if `key` is a dotted one that the kind takes.
  void admit(const std::string& key);
  /// Several values make an axis, if it is then added to `axes`.
  void set(const Parameter& parameter, std::vector<Json> all);
  /// Throws InputError.
  void apply(const Override& change);
  /// Appends a case for each combination of the axes. `path` is its place in `file`. Throws
  /// InputError.
  void expand(const std::string& file, const std::string& path, const FileReader& read,
              std::vector<Case>& cases) const;

  const Suite* suite;
  std::vector<Parameter> parameters;
  std::map<std::string, std::vector<Json>> values;  ///< in an axis, null leaves the parameter out
  std::set<std::string> given;                      ///< those that are not defaults
  std::vector<std::string> axes;                    ///< in the order written
  Variants variants;
  std::string name;
  Expectations expected;

 private:
  [[nodiscard]] const Parameter* rival_of(const Parameter& parameter) const;
  void withdraw(const Parameter& parameter);
  void choose_variants(const Override& change);
  void add_implied_values(Json& chosen, const FileReader& read) const;
  [[nodiscard]] std::string name_of(const Json& chosen) const;
};

/// The names that `--set variants` gives.
Json variant_names(const Override& change);

/// `values` holds parameters of `suite`, in canonical form.
Workload make_workload(const Suite& suite, const Json& values, const FileReader& read);

}  // namespace halobench::bench
