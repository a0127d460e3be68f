#include "launch/site.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <regex>

#include "config/files.hpp"
#include "config/json_text.hpp"
#include "config/parameter.hpp"
#include "config/shipped.hpp"
#include "halobench/input_error.hpp"

namespace halobench::bench {
namespace {

Words parse_options(const Json& profile, const std::string& key) {
  const Json list = profile.value(key, Json::array());
  if (!list.is_array()) require_list(list, key);
  Words options;
  for (const Json& item : list) {
    options.push_back(require_text(item, key));
    if (!std::regex_match(options.back(), std::regex("--[a-z][a-z-]*(=.*)?"))) {
      throw InputError(fmt::format(
          R"({}: {} will not do; write one long option, as in "--nodes=2")", key, quote(item)));
    }
  }
  return options;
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
                 {"title", "gpus_per_node", "gpu_gigabytes", "qos", "allocation", "binding",
                  "environment", "build_notes"});
  const auto read_number = [&](const char* key, Type type, double min) -> std::optional<double> {
    if (profile.value(key, Json()).is_null()) return std::nullopt;
    return normalize({key, type, nullptr, "", min, 4096}, profile[key], key).get<double>();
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
  site.allocation = parse_options(profile, "allocation");
  site.binding = parse_options(profile, "binding");
  site.environment = parse_environment(profile.value("environment", Json::object()));
  site.build_notes = require_text(profile.value("build_notes", Json("")), "build_notes");
  return site;
}

}  // namespace

Words Site::size_options(int ranks) const {
  Words options{fmt::format("--ntasks={}", ranks)};
  if (gpus_per_node) {
    options.push_back(fmt::format("--nodes={}", (ranks - 1) / *gpus_per_node + 1));
    options.push_back(fmt::format("--ntasks-per-node={}", std::min(ranks, *gpus_per_node)));
  }
  return options;
}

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
