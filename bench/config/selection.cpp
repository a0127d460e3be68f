#include "config/selection.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <regex>

#include "core/json.hpp"
#include "halobench/input_error.hpp"

namespace halobench::bench {
namespace {

/// The default matcher of libstdc++ backtracks, which takes for ever on a pattern like "(.*)*x".
#ifdef __GLIBCXX__
constexpr auto regex_syntax = std::regex::ECMAScript | std::regex_constants::__polynomial;
#else
constexpr auto regex_syntax = std::regex::ECMAScript;
#endif

class Patterns {
 public:
  Patterns(const std::vector<std::string>& texts, const std::string& option)
      : texts_(texts), hits_(texts.size()) {
    for (const std::string& text : texts) {
      try {
        compiled_.emplace_back(require_text(text, option), regex_syntax);
      } catch (const std::regex_error&) {
        throw InputError(option + ": " + quote(text) +
                         " is not a regular expression, or has a back-reference; escape ( [ * + ? "
                         "with a backslash");
      }
    }
  }

  bool match(const std::string& id) {
    bool has_matched = false;
    for (std::size_t at = 0; at < compiled_.size(); ++at) {
      if ((has_matched && hits_[at]) || !std::regex_search(id, compiled_[at])) continue;
      has_matched = true;
      hits_[at] = true;
    }
    return has_matched;
  }

  /// The first that has matched nothing; null if all have.
  [[nodiscard]] const std::string* first_unused() const {
    const auto at = static_cast<std::size_t>(std::ranges::find(hits_, false) - hits_.begin());
    return at == texts_.size() ? nullptr : &texts_[at];
  }

 private:
  const std::vector<std::string>& texts_;
  std::vector<std::regex> compiled_;
  std::vector<bool> hits_;
};

/// Each prime factor of `ranks`, largest first, goes to the direction that has grown least; among
/// equals to the last, as boxes are dealt to ranks along z first. A flat direction stays flat.
Json grow_directions(const Json& sides, int ranks) {
  std::vector<int> primes;
  for (int prime = 2; ranks > 1; ++prime) {
    for (; ranks % prime == 0; ranks /= prime) primes.insert(primes.begin(), prime);
  }
  std::vector<std::size_t> axes;
  for (std::size_t axis = sides.size(); axis-- > 0;) {
    if (sides[axis] != 1 || (axis == 0 && axes.empty())) axes.push_back(axis);
  }
  std::vector<double> factors(sides.size(), 1);
  for (const int prime : primes) {
    factors[std::ranges::min(axes, {}, [&](std::size_t axis) { return factors[axis]; })] *= prime;
  }
  Json grown = Json::array();
  for (const double factor : factors) grown.push_back(factor * sides[grown.size()].get<double>());
  return grown;
}

void scale(Case& one) {
  const bool is_weak = one.parameters["scaling"] == "weak";
  bool has_size = false;
  for (const Parameter& parameter : one.suite->parameters) {
    if (!one.parameters.contains(parameter.name) || parameter.growth == Growth::none) continue;
    has_size = true;
    if (!is_weak) continue;
    if (parameter.growth == Growth::impossible) {
      throw InputError("scaling: " + parameter.name + " cannot grow with the ranks; use strong");
    }
    Json& value = one.parameters[parameter.name];
    value = normalize(parameter,
                      value.is_array() ? grow_directions(value, one.ranks)
                                       : Json(value.get<double>() * one.ranks),
                      fmt::format("{} on {} ranks", parameter.name, one.ranks));
  }
  if (!has_size) throw InputError("scaling: this case has no size that ranks share; remove it");
}

}  // namespace

std::vector<Case> select_cases(std::vector<Case> cases, const std::vector<std::string>& only,
                               const std::vector<std::string>& skip) {
  Patterns wanted(only, "--only");
  Patterns unwanted(skip, "--skip");
  const std::string example = cases.front().id(*cases.front().variants.front());
  for (Case& one : cases) {
    std::erase_if(one.variants, [&](const Variant* variant) {
      const std::string id = one.id(*variant);
      return (!only.empty() && !wanted.match(id)) || unwanted.match(id);
    });
  }
  std::erase_if(cases, [](const Case& one) { return one.variants.empty(); });
  if (cases.empty()) {
    throw InputError("--only, --skip: no case matches; they see names such as \"" + example + '"');
  }
  if (const std::string* unused = wanted.first_unused()) {
    throw InputError("--only: " + quote(*unused) + " matches no case; it sees names such as \"" +
                     example + '"');
  }
  return cases;
}

std::set<int> named_rank_counts(const std::vector<Case>& cases) {
  std::set<int> counts;
  for (const Case& one : cases) {
    if (const auto ranks = one.required_ranks()) counts.insert(*ranks);
  }
  return counts.empty() ? std::set{1} : counts;
}

std::vector<Case> assign_ranks(const std::vector<Case>& cases, const std::set<int>& rank_counts) {
  std::vector<Case> assigned;
  std::map<std::string, int> series;
  for (const Case& one : cases) {
    const auto required = one.required_ranks();
    for (const int ranks : required ? std::set{*required} : rank_counts) {
      Case& copy = assigned.emplace_back(one);
      copy.ranks = ranks;
      if (!one.parameters.contains("scaling")) continue;
      Json shared = one.parameters;
      shared.erase("ranks");
      const std::string key = one.suite->kind + '/' + one.name + one_line(shared);
      copy.series = series.try_emplace(key, one.number).first->second;
      try {
        scale(copy);
      } catch (const InputError& error) {
        throw error.within(one.origin);
      }
    }
  }
  return assigned;
}

}  // namespace halobench::bench
