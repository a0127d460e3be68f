#include "config/selection.hpp"

#include <algorithm>
#include <regex>

#include "core/json_text.hpp"
#include "halobench/input_error.hpp"

namespace halobench::bench {
namespace {

std::vector<std::regex> compile(const std::vector<std::string>& patterns,
                                const std::string& option) {
  std::vector<std::regex> compiled;
  for (const std::string& pattern : patterns) {
    try {
      compiled.emplace_back(require_text(pattern, option));
    } catch (const std::regex_error&) {
      throw InputError(option + ": " + quote(pattern) +
                       " is not a regular expression; escape ( [ * + ? with a backslash");
    }
  }
  return compiled;
}

bool matches_any(const std::string& id, const std::vector<std::regex>& patterns) {
  return std::ranges::any_of(patterns, [&](const auto& one) { return std::regex_search(id, one); });
}

}  // namespace

std::vector<Case> select_cases(std::vector<Case> cases, const std::vector<std::string>& only,
                               const std::vector<std::string>& skip) {
  const auto wanted = compile(only, "--only");
  const auto unwanted = compile(skip, "--skip");
  const std::string example = cases.front().id(*cases.front().variants.front());
  for (Case& one : cases) {
    std::erase_if(one.variants, [&](const Variant* variant) {
      const std::string id = one.id(*variant);
      return (!wanted.empty() && !matches_any(id, wanted)) || matches_any(id, unwanted);
    });
  }
  std::erase_if(cases, [](const Case& one) { return one.variants.empty(); });
  if (cases.empty()) {
    throw InputError("--only, --skip: no case matches; they see names such as \"" + example + '"');
  }
  return cases;
}

}  // namespace halobench::bench
