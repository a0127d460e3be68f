#include "core/target.hpp"

#include "core/json.hpp"
#include "core/parameter_json.hpp"
#include "halobench/input_error.hpp"

namespace halobench::bench {

Target Target::parse(const Json& written, const std::string& path) {
  require_object(written, path, {"variant", "phase", "of", "times", "microseconds"});
  const auto number = [&](const char* key, double otherwise) {
    const Parameter range{key, Type::number, {}, "", 0, 1e12};
    return normalize(range, written.value(key, Json(otherwise)), key_path(path, key)).get<double>();
  };
  if (!written.contains("variant")) throw InputError(path + ".variant: it is missing; add it");
  Target target{.written = written,
                .variant = require_text(written["variant"], path + ".variant"),
                .times = number("times", 1),
                .microseconds = number("microseconds", 0)};
  if (written.contains("phase")) target.phase = require_text(written["phase"], path + ".phase");
  if (written.contains("of")) {
    const Json names = written["of"].is_array() ? written["of"] : Json::array({written["of"]});
    require_list(names, path + ".of");
    for (const Json& name : names) target.of.push_back(require_text(name, path + ".of"));
  } else if (written.contains("times")) {
    throw InputError(path + R"(.of: it is missing; say what "times" multiplies)");
  }
  if (target.microseconds == 0 && (target.of.empty() || target.times == 0)) {
    throw InputError(path + R"(: it allows no time; give "microseconds", or "times" and "of")");
  }
  return target;
}

}  // namespace halobench::bench
