#include "config/listing.hpp"

#include "config/shipped.hpp"
#include "core/json_text.hpp"
#include "core/markdown.hpp"
#include "core/parameter_json.hpp"
#include "core/registry.hpp"

namespace halobench::bench {
namespace {

std::string list_titles(const char* header, const ShippedFiles& files) {
  MarkdownTable table{{header, "Title"}};
  for (const auto& [name, text] : files) table.rows.push_back({name, parse_json(text)["title"]});
  return table.render();
}

}  // namespace

std::string describe_suites() {
  std::string text;
  for (const Suite& suite : suites()) {
    MarkdownTable variants{{"Variant", "Origin", "Does"}};
    for (const Variant& variant : suite.variants) {
      variants.rows.push_back(
          {variant.name, origin_names.at(static_cast<int>(variant.origin)), variant.help});
    }
    MarkdownTable parameters{{"Parameter", "Default", "Meaning", "Takes"}};
    for (const Parameter& parameter : suite.parameters) {
      const Json value = default_of(parameter);
      parameters.rows.push_back({parameter.name, value.is_null() ? "" : value_text(value),
                                 parameter.help, describe_values(parameter)});
    }
    text += heading(suite.kind + ": " + suite.help) + variants.render() + '\n' +
            parameters.render() + '\n';
  }
  return text + heading("Shipped configs") + list_titles("Config", shipped_configs()) + '\n' +
         heading("Shipped sites") + list_titles("Site", shipped_sites());
}

}  // namespace halobench::bench
