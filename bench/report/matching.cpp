#include "report/matching.hpp"

#include <algorithm>
#include <array>
#include <string_view>

#include "core/suite.hpp"

namespace halobench::bench {

WorkKeys::WorkKeys() {
  for (const Suite& suite : suites()) {
    Json& defaults = defaults_[suite.kind];
    for (const Parameter& parameter : suite.parameters) {
      if (parameter.default_value.is_null()) continue;
      defaults[parameter.name] = normalize(parameter, parameter.default_value, parameter.name);
    }
  }
}

std::string WorkKeys::of(const Json& record) const {
  constexpr std::array<std::string_view, 8> ignored{
      "name", "ranks", "calls", "max_seconds", "datatype_seconds", "phases", "repeats", "scaling"};
  const auto kind = defaults_.find(record.at("kind"));
  std::vector<std::string> words;
  for (const auto& [name, value] : record.at("case").get_ref<const Json::object_t&>()) {
    const bool is_default =
        kind != defaults_.end() && kind->second.contains(name) && kind->second[name] == value;
    if (!is_default && std::ranges::count(ignored, name) == 0)
      words.push_back(name + one_line(value));
  }
  std::ranges::sort(words);
  // The width of a group of lines goes with the back end, and sets the size of the work.
  std::string key = record.at("kind").get<std::string>() + '/' +
                    record.at("variant").get<std::string>() + '/' +
                    std::to_string(record.at("ranks").get<int>()) + '/' +
                    std::to_string(record.value("lines_per_group", 0));
  for (const std::string& word : words) key += '/' + word;
  return key;
}

}  // namespace halobench::bench
