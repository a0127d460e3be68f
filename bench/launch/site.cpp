#include "launch/site.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <regex>

#include "core/files.hpp"
#include "core/json.hpp"
#include "core/parameter_json.hpp"
#include "halobench/input_error.hpp"

namespace halobench::bench {
namespace {

/// What the words of a list must look like.
struct WordForm {
  const char* pattern;
  const char* advice;
};

constexpr WordForm long_option{"--[a-z][a-z-]*(=.*)?", R"(one long option, as in "--nodes=2")"};
constexpr WordForm pbs_option{R"(-[a-zA-Z]( [\w=:.,+/-]+)?)",
                              R"(one option of qsub, as in "-l place=scatter")"};
constexpr WordForm any_word{".+", "one word of a command"};

Json list_at(const Json& profile, const std::string& key) {
  Json list = profile.value(key, Json::array());
  if (!list.is_array()) require_list(list, key);
  return list;
}

Words parse_words(const Json& profile, const std::string& key, const WordForm& form) {
  Words words;
  for (const Json& item : list_at(profile, key)) {
    words.push_back(require_text(item, key));
    if (!std::regex_match(words.back(), std::regex(form.pattern)))
      throw InputError(fmt::format("{}: {} will not do; write {}", key, quote(item), form.advice));
  }
  return words;
}

Queue parse_queue(const Json& entry, const std::string& path) {
  constexpr int most = 1'000'000'000;
  require_object(entry, path, {"name", "min_nodes", "max_nodes", "min_minutes", "max_minutes"});
  const auto number = [&](const char* key, int least, int otherwise) {
    const Parameter range{key, Type::integer, {}, "", 1.0 * least, most};
    return normalize(range, entry.value(key, Json(otherwise)), key_path(path, key)).get<int>();
  };
  const int min_nodes = number("min_nodes", 1, 1);
  const int min_minutes = number("min_minutes", 0, 0);
  return {require_text(entry.value("name", Json()), path + ".name"), min_nodes,
          number("max_nodes", min_nodes, most), min_minutes,
          number("max_minutes", std::max(min_minutes, 1), most)};
}

std::map<std::string, std::string> parse_environment(const Json& variables) {
  require_any_object(variables, "environment");
  std::map<std::string, std::string> environment;
  for (const auto& item : variables.items()) {
    const std::string path = key_path("environment", item.key());
    if (!std::regex_match(require_text(item.key(), path), std::regex("[A-Za-z_]\\w*"))) {
      throw InputError(path + ": no variable can have this name; use letters, digits and _");
    }
    environment[item.key()] =
        item.value().is_number_integer() ? item.value().dump() : require_text(item.value(), path);
  }
  return environment;
}

Site parse_site(const Json& profile) {
  require_object(profile, "",
                 {"title", "scheduler", "gpus_per_node", "gpu_gigabytes", "qos", "queues",
                  "allocation", "binding", "wrapper", "environment", "build_notes"});
  const auto read_number = [&](const char* key, Type type, double min) -> std::optional<double> {
    if (profile.value(key, Json()).is_null()) return std::nullopt;
    return normalize({key, type, {}, "", min, 4096}, profile[key], key).get<double>();
  };
  Site site;
  site.title = require_text(profile.value("title", Json("")), "title");
  if (const auto gpus = read_number("gpus_per_node", Type::integer, 1)) {
    site.gpus_per_node = static_cast<int>(*gpus);
  }
  if (const auto size = read_number("gpu_gigabytes", Type::number, 0.001)) {
    site.gpu_bytes = *size * 0x1p30;
  }
  if (profile.contains("qos")) site.qos = require_text(profile["qos"], "qos");
  const Parameter scheduler{"scheduler", Type::choice, {}, "", 0, 0, {"slurm", "pbs"}};
  site.uses_pbs =
      normalize(scheduler, profile.value("scheduler", Json("slurm")), "scheduler") == "pbs";
  if (site.uses_pbs && !site.gpus_per_node)
    throw InputError("gpus_per_node: PBS cannot size a job without it; add it");
  for (const Json& entry : list_at(profile, "queues"))
    site.queues.push_back(parse_queue(entry, fmt::format("queues[{}]", site.queues.size())));
  site.allocation = parse_words(profile, "allocation", site.uses_pbs ? pbs_option : long_option);
  site.binding = parse_words(profile, "binding", long_option);
  site.wrapper = parse_words(profile, "wrapper", any_word);
  site.environment = parse_environment(profile.value("environment", Json::object()));
  site.build_notes = require_text(profile.value("build_notes", Json("")), "build_notes");
  return site;
}

}  // namespace

Site read_site(const std::string& name) {
  const Ranks alone;
  const ConfigSource source = InputFiles(alone).find(name, shipped_sites(), "site");
  try {
    Site site = parse_site(parse_json(source.text));
    if (site.title.empty()) site.title = source.name;
    return site;
  } catch (const InputError& error) {
    throw error.within(source.name);
  }
}

}  // namespace halobench::bench
