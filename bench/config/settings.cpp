#include "config/settings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace halobench::bench {

void find_settings(Case& one, const Workload& workload) {
  const Suite& suite = *one.suite;
  Json written = Json::object();
  for (const auto& item : one.parameters.items()) {
    const auto parameter = std::ranges::find(suite.parameters, item.key(), &Parameter::name);
    if (parameter == suite.parameters.end() || parameter->is_setting())
      written[item.key()] = item.value();
  }
  for (const Variant* variant : one.variants) {
    Json& settings = one.settings[variant->name] = written;
    if (!suite.settings_in_effect) continue;
    for (const auto& [key, value] : suite.settings_in_effect(workload, *variant)) {
      if (settings.contains(key)) settings[key] = to_json(value);
    }
  }
}

void drop_duplicates(std::vector<Case>& cases) {
  std::set<std::string> seen;
  for (Case& one : cases) {
    std::erase_if(one.variants, [&](const Variant* variant) {
      Json acting = one.parameters;
      for (const auto& setting : one.settings.at(variant->name).items()) {
        if (setting.value().is_null()) acting.erase(setting.key());
      }
      return !seen.insert(fmt::format("{}/{}/{}/{}", one.origin, variant->name, one.ranks,
                                      one_line(acting)))
                  .second;
    });
  }
  std::erase_if(cases, [](const Case& one) { return one.variants.empty(); });
}

}  // namespace halobench::bench
