#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "config/config.hpp"
#include "core/json.hpp"
#include "core/suite.hpp"
#include "halobench/input_error.hpp"

namespace halobench::bench {
namespace {

constexpr std::size_t max_targets = 64;

std::string parse_digest(const Json& value, const std::string& path) {
  constexpr std::size_t digits = 16;
  std::string text = value.is_string() ? value.get<std::string>() : "";
  for (char& letter : text)
    letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  if (text.size() == digits && text.find_first_not_of("0123456789abcdef") == std::string::npos)
    return text;
  throw InputError(fmt::format(
      "{}: {} will not do; give the 16 digits that --check prints, in quotes", path, quote(value)));
}

}  // namespace

void Expectations::add(const Json& object, const std::string& path, const Suite& suite) {
  std::vector<std::string> families;
  std::vector<std::string> variants;
  for (const Variant& variant : suite.variants) {
    variants.push_back(variant.name);
    if (std::ranges::count(families, variant.family) == 0) families.push_back(variant.family);
  }
  if (object.contains("digests")) {
    require_object(object["digests"], path + ".digests", families);
    for (const auto& item : object["digests"].items())
      digests[item.key()] = parse_digest(item.value(), key_path(path + ".digests", item.key()));
  }
  if (!object.contains("targets")) return;
  const Json& list = object["targets"];
  require_list(list, path + ".targets");
  if (list.size() > max_targets)
    throw InputError(fmt::format("{}.targets: there are over {}; give fewer", path, max_targets));
  std::vector<std::string> references = variants;
  references.insert(references.end(), {Target::empty_launch, Target::copy});
  for (std::size_t at = 0; at < list.size(); ++at) {
    const std::string where = fmt::format("{}.targets[{}]", path, at);
    const Target target = Target::parse(list[at], where);
    require_one_of(target.variant, variants, where + ".variant");
    for (const std::string& name : target.of) require_one_of(name, references, where + ".of");
    targets.push_back(target);
  }
}

}  // namespace halobench::bench
