#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "core/value.hpp"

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
  path,   ///< relative to the config's folder
  boxes,  ///< a suite gets six numbers for each: its low corner, then its high one
  text,
  words,  ///< a number, flag or plain word, or a list of numbers
  /// A list of objects with the parameter's `members`. A suite gets their number, and what each
  /// gives under a name such as `fields[0].nghost`.
  records,
};

/// How many entries a list by direction has.
enum class Directions : std::uint8_t {
  fixed,    ///< as its type says
  setting,  ///< one to three, which are the case's directions; a scalar stands for three
  of_case,  ///< one for each of the case's directions, and a box two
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

/// Validation, `--set`, `list` and the JSON Schema all follow from this.
struct Parameter {
  std::string name;
  Type type;
  Value default_value;  ///< null: absent unless given
  std::string help;
  double min = 0;
  double max = 0;
  std::vector<std::string> choices{};
  std::string group{};
  bool names_case = false;
  Growth growth = Growth::none;
  Affects affects = Affects::output;
  Directions directions = Directions::fixed;
  std::vector<Parameter> members{};
  bool is_layout = false;

  /// Shows it in a case's default name even at its default value.
  [[nodiscard]] Parameter naming() const { return with(&Parameter::names_case, true); }
  /// Parameters of one group are alternatives: giving one withdraws the others.
  [[nodiscard]] Parameter in_group(std::string label) const {
    return with(&Parameter::group, std::move(label));
  }
  [[nodiscard]] Parameter growing(Growth how = Growth::with_ranks) const {
    return with(&Parameter::growth, how);
  }
  [[nodiscard]] Parameter affecting(Affects what) const { return with(&Parameter::affects, what); }
  /// It chooses how the same problem is split or stored.
  [[nodiscard]] Parameter as_layout() const { return with(&Parameter::is_layout, true); }
  /// Cases that differ only in settings are ranked.
  [[nodiscard]] bool is_setting() const { return is_layout || affects == Affects::speed; }
  [[nodiscard]] Parameter with_directions(Directions which = Directions::of_case) const {
    return with(&Parameter::directions, which);
  }
  [[nodiscard]] Parameter with_members(std::vector<Parameter> all) const {
    return with(&Parameter::members, std::move(all));
  }

 private:
  template <class Member, class T>
  [[nodiscard]] Parameter with(Member member, T value) const {
    Parameter changed = *this;
    changed.*member = std::move(value);
    return changed;
  }
};

/// A choice among `choices`, of which the first is the default.
inline Parameter choice(std::string name, std::string help, std::vector<std::string> choices) {
  Value first = choices.front();
  return {std::move(name),   Type::choice, std::move(first), std::move(help), 0, 0,
          std::move(choices)};
}

}  // namespace halobench::bench
