#include "results/work_keys.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <filesystem>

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
      merged.file_digests.insert(kind.file_digests.begin(), kind.file_digests.end());
    }
    for (const Record& record : result.records) {
      if (record.status != Status::ok || record.is_published()) continue;
      const KindInfo& kind = result.kinds.at(record.kind);
      for (const auto& item : record.parameters.items()) {
        if (item.value().is_string() && !kind.file_digests.contains(item.key()))
          plain_texts_.emplace(record.kind, item.key());
      }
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
    if (is_default || is_applied || std::ranges::count(kind.sampling_parameters, name) > 0)
      continue;
    const Value* const digest = file_digest(record, name);
    words.push_back(name + one_line(digest == nullptr ? value : to_json(*digest)));
  }
  for (const std::string& name : kind.work_figures) {
    if (const Value* figure = record.figures.lookup(name))
      words.push_back(name + one_line(to_json(*figure)));
  }
  std::ranges::sort(words);
  return fmt::format("{}/{}/{}/{}", record.kind, record.variant, record.ranks,
                     fmt::join(words, "/"));
}

std::string WorkKeys::with_name(const Record& record) const {
  std::string name = record.case_name;
  // A case's default name shows the name of its file, which does not matter either.
  for (const auto& [parameter, value] : record.parameters.get_ref<const Json::object_t&>()) {
    if (!value.is_string() || file_digest(record, parameter) == nullptr) continue;
    const std::string word =
        parameter + '=' + std::filesystem::path(value.get<std::string>()).filename().string();
    if (const std::size_t at = name.find(word); at != std::string::npos)
      name.erase(at, word.size());
  }
  return of(record) + '/' + name;
}

const Value* WorkKeys::file_digest(const Record& record, const std::string& parameter) const {
  const auto& figures = kinds_.at(record.kind).file_digests;
  if (!figures.contains(parameter) || plain_texts_.contains({record.kind, parameter}))
    return nullptr;
  return record.figures.lookup(figures.at(parameter));
}

}  // namespace halobench::bench
