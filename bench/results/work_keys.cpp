#include "results/work_keys.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace halobench::bench {

// One set of defaults serves all results, so that a default which has changed is a difference.
void WorkKeys::add(std::span<const Result> results) {
  const auto merge = [](const std::vector<std::string>& more, std::vector<std::string>& names) {
    for (const std::string& name : more) {
      if (std::ranges::count(names, name) == 0) names.push_back(name);
    }
  };
  for (const Result& result : results) {
    for (const auto& [name, kind] : result.kinds) {
      KindInfo& merged = kinds_[name];
      for (const auto& item : kind.defaults.items())
        merged.defaults.emplace(item.key(), Json(item.value()));
      merge(kind.sampling_parameters, merged.sampling_parameters);
      merge(kind.work_figures, merged.work_figures);
    }
  }
}

std::string WorkKeys::of(const Record& record) const {
  const KindInfo& kind = kinds_.at(record.kind);
  std::vector<std::string> words;
  for (const auto& [name, value] : record.parameters.get_ref<const Json::object_t&>()) {
    const bool is_default = kind.defaults.contains(name) && kind.defaults[name] == value;
    // The record has the rank count, and its parameters have been scaled to it.
    const bool is_applied = name == "ranks" || name == "scaling";
    if (!is_default && !is_applied && std::ranges::count(kind.sampling_parameters, name) == 0)
      words.push_back(name + one_line(value));
  }
  for (const std::string& name : kind.work_figures) {
    if (const Value* figure = record.figures.lookup(name))
      words.push_back(name + one_line(to_json(*figure)));
  }
  std::ranges::sort(words);
  return fmt::format("{}/{}/{}/{}", record.kind, record.variant, record.ranks,
                     fmt::join(words, "/"));
}

}  // namespace halobench::bench
