#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/json.hpp"

namespace halobench::bench {

enum class Type : std::uint8_t {
  integer,
  integers_xyz,  ///< one for each direction; a scalar stands for all three
  integers_xy,   ///< likewise for a slice; a third, for z, is dropped
  number,
  numbers_xy,
  boolean,
  booleans_xyz,
  choice,
  path,  ///< relative to the config's folder
  boxes,
};

/// What weak scaling does to a parameter.
enum class Growth : std::uint8_t {
  none,
  with_ranks,  ///< it, or the product of its directions, is multiplied by the rank count
  impossible,  ///< it fixes the size
};

/// What a change of a parameter changes.
enum class Affects : std::uint8_t {
  output,    ///< so a config's digests and targets stop applying when `--set` changes it
  speed,     ///< the output stays, but the times are of other work
  sampling,  ///< only how the calls are checked or timed, so the records still compare
};

/// Validation, `--set` and `list` all derive from this.
struct Parameter {
  std::string name;
  Type type;
  Json default_value;  ///< null: absent unless given
  std::string help;
  double min = 0;
  double max = 0;
  std::vector<std::string> choices{};
  /// Parameters of one group are alternatives: giving one withdraws the others.
  std::string group{};
  /// Shown in a case's default name even at its default value.
  bool names_case = false;
  Growth growth = Growth::none;
  Affects affects = Affects::output;
};

/// How many calls a kind checks, for kinds whose output may vary.
inline Parameter repeats_parameter(int repeats) {
  return {.name = "repeats",
          .type = Type::integer,
          .default_value = repeats,
          .help = "Calls whose results are checked and compared",
          .min = 1,
          .max = 10'000,
          .affects = Affects::sampling};
}

/// `value` in its one canonical form. Throws InputError, naming `path`.
Json normalize(const Parameter& parameter, const Json& value, const std::string& path);

/// What the parameter takes, in words.
std::string describe_values(const Parameter& parameter);

/// A canonical value as it appears in names: 3, 64x64x1, true.
std::string value_text(const Json& value);

}  // namespace halobench::bench
