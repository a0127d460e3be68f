#include "config/describe.hpp"

#include "core/files.hpp"
#include "core/json.hpp"
#include "core/markdown.hpp"
#include "core/parameter_json.hpp"
#include "core/registry.hpp"
#include "core/target.hpp"

namespace halobench::bench {
namespace {

Json text() {
  return {{"type", "string"}};
}

Json list_of(const Json& item) {
  return {{"type", "array"}, {"items", item}, {"minItems", 1}};
}

Json object_of(const Json& properties, const std::vector<std::string>& required = {}) {
  Json object{{"type", "object"}, {"properties", properties}, {"additionalProperties", false}};
  if (!required.empty()) object["required"] = required;
  return object;
}

Json one_or_each(const Json& item, int directions) {
  Json list = list_of(item);
  list.update({{"minItems", directions}, {"maxItems", 3}});
  return {{"anyOf", {item, list}}};
}

Json values_of(const Parameter& parameter) {
  Json number{{"type", "number"}, {"minimum", parameter.min}, {"maximum", parameter.max}};
  Json integer = number;
  integer["type"] = "integer";
  Json boolean{{"enum", {true, false, 1, 0}}};
  const int fewest = parameter.directions == Directions::fixed ? 3 : 1;
  switch (parameter.type) {
    case Type::integer:
      return integer;
    case Type::integers_xyz:
      return one_or_each(integer, fewest);
    case Type::integers_xy:
      return one_or_each(integer, 2);
    case Type::number:
      return number;
    case Type::numbers_xy:
      return one_or_each(number, 2);
    case Type::boolean:
      return boolean;
    case Type::booleans_xyz:
      return one_or_each(boolean, fewest);
    case Type::choice:
      return {{"enum", parameter.choices}};
    case Type::path:
    case Type::text:
      return text();
    case Type::words:
      return {{"type", {"number", "boolean", "string", "array"}}};
    case Type::records: {
      Json members = Json::object();
      for (const Parameter& member : parameter.members) members[member.name] = values_of(member);
      return list_of(object_of(members));
    }
    case Type::boxes:
      break;
  }
  const Json corner = one_or_each(integer, fewest);
  return list_of(object_of({{"lo", corner}, {"hi", corner}}, {"lo", "hi"}));
}

Json target_of(Json variants) {
  const Json amount{{"type", "number"}, {"minimum", 0}};
  Json keys{{"variant", {{"enum", variants}}},
            {"phase", text()},
            {"times", amount},
            {"microseconds", amount}};
  variants.insert(variants.end(), {Target::empty_launch, Target::copy});
  const Json reference{{"enum", variants}};
  keys["of"] = {{"anyOf", {reference, list_of(reference)}}};
  return object_of(keys, {"variant"});
}

Json benchmark_of(const Suite& suite, Json& definitions) {
  Json names = Json::array();
  Json digests = Json::object();
  for (const Variant& variant : suite.variants) {
    names.push_back(variant.name);
    digests[variant.family] = {{"type", "string"}, {"pattern", "^[0-9a-fA-F]{16}$"}};
  }
  Json keys{{"name", text()},
            {"variants", list_of({{"enum", names}})},
            {"digests", object_of(digests)},
            {"targets", list_of(target_of(names))}};
  Json axes = Json::object();
  for (const Parameter& parameter : suite.parameters) {
    const std::string name = suite.kind + '.' + parameter.name;
    Json& definition = definitions[name] = values_of(parameter);
    definition["description"] = parameter.help;
    if (!parameter.default_value.is_null())
      definition["default"] = to_json(parameter.default_value);
    const Json value{{"$ref", "#/definitions/" + name}};
    axes[parameter.name] = list_of(value);
    keys[parameter.name] =
        parameter.name == "ranks" ? Json{{"anyOf", {value, list_of(value)}}} : value;
  }
  const Json words = values_of({"", Type::words, {}, ""});
  const auto with_dotted_keys = [&](Json object, const Json& values) {
    if (suite.takes_dotted_keys) object["patternProperties"] = {{"[.]", values}};
    return object;
  };
  keys["axes"] = with_dotted_keys(object_of(axes), list_of(words));
  keys["cases"] = list_of(with_dotted_keys(object_of(keys), words));
  keys["kind"] = {{"const", suite.kind}, {"description", suite.help}};
  return with_dotted_keys(object_of(keys, {"kind"}), words);
}

Json table_block() {
  const Json object{{"type", "object"}};
  const Json column = object_of({{"header", text()}, {"shows", text()}}, {"header", "shows"});
  const Json published = object_of({{"credit", text()},
                                    {"calls", {{"type", "integer"}}},
                                    {"parameters", object},
                                    {"cases", list_of(object)}},
                                   {"credit", "cases"});
  return object_of({{"variants", {{"enum", {"down", "across", "grid"}}}},
                    {"columns", list_of(column)},
                    {"labels", {{"type", "object"}, {"additionalProperties", text()}}},
                    {"total", {{"type", "boolean"}}},
                    {"published", published}});
}

std::string list_titles(const char* header, const ShippedFiles& files) {
  MarkdownTable table{{header, "Title"}};
  for (const auto& [name, text] : files) table.rows.push_back({name, parse_json(text)["title"]});
  return table.render();
}

}  // namespace

Json config_schema() {
  Json definitions = Json::object();
  Json kinds = Json::array();
  for (const Suite& suite : suites()) kinds.push_back(benchmark_of(suite, definitions));
  Json schema{{"$schema", "http://json-schema.org/draft-07/schema#"},
              {"title", "A halobench config"}};
  schema.update(object_of({{"$schema", text()},
                           {"title", text()},
                           {"check_only", values_of({"", Type::boolean, {}, ""})},
                           {"targets_for", text()},
                           {"benchmarks", list_of({{"anyOf", kinds}})},
                           {"table", table_block()}},
                          {"benchmarks"}));
  schema["definitions"] = std::move(definitions);
  return schema;
}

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
