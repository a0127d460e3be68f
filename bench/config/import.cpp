#include "config/import.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "config/amrex/imported.hpp"
#include "config/amrex/inputs_file.hpp"
#include "config/config.hpp"
#include "halobench/input_error.hpp"

namespace halobench::bench {
namespace {

namespace fs = std::filesystem;

Imported import_any(const fs::path& path, const FileReader& read) {
  std::error_code ignored;
  if (fs::is_directory(path, ignored)) return import_folder(path, read);
  const fs::path folder = path.has_parent_path() ? path.parent_path() : ".";
  const std::string& text = read(path.string());
  const bool is_header = path.filename() == "Header" || path.filename() == "WarpXHeader";
  if (is_header && (is_plotfile_header(text) || fs::is_directory(folder / "Level_0", ignored)))
    return import_folder(folder, read);
  if (is_plotfile_header(text))
    throw InputError(path.string() +
                     ": a plotfile's boxes are in its Level folders; import the plotfile");
  if (text.find('\0') == std::string::npos) {
    if (is_box_file(text)) return import_box_file(path, read);
    if (InputsFile::has_definitions(text)) return import_inputs_file(path, read);
  }
  throw InputError(
      path.string() +
      ": it is no plotfile, checkpoint, *_H header, list of boxes or inputs file, or was "
      "cut short; name one of those, as UTF-8 text");
}

/// On one line, with spaces as people write them.
std::string spaced(const Json& value) {
  if (value.is_primitive()) return one_line(value);
  std::vector<std::string> items;
  for (const auto& item : value.items())
    items.push_back((value.is_object() ? one_line(item.key()) + ": " : "") + spaced(item.value()));
  return fmt::format("{}{}{}", value.is_object() ? '{' : '[', fmt::join(items, ", "),
                     value.is_object() ? '}' : ']');
}

/// Lines of up to 100 columns, where the values allow, and one for each box or field.
std::string print_case(const Json& one) {
  constexpr std::size_t width = 100;
  std::string text = "        {";
  for (const auto& item : one.items()) {
    std::string pair = one_line(item.key()) + ": ";
    if (item.value().is_array() && item.value().front().is_object()) {
      std::vector<std::string> lines;
      for (const Json& entry : item.value()) lines.push_back(spaced(entry));
      pair += fmt::format("[\n           {}]", fmt::join(lines, ",\n           "));
    } else {
      pair += spaced(item.value());
    }
    const bool fits = text.size() - (text.rfind('\n') + 1) + pair.size() + 3 <= width &&
                      pair.find('\n') == std::string::npos;
    if (!text.ends_with('{')) text += fits ? ", " : ",\n         ";
    text += pair;
  }
  return text + '}';
}

}  // namespace

bool is_importable(const std::string& text) {
  return is_plotfile_header(text) || is_box_file(text) || InputsFile::has_definitions(text);
}

ImportedConfig import_config(const std::string& path, const FileReader& read) {
  const Imported imported = import_any(path, read);
  std::string text = "// Assumed:\n";
  for (const std::string& sentence : imported.assumptions) {
    const std::string quoted = one_line(sentence);  // so that a name in it cannot end the comment
    text += fmt::format("// - {}\n", quoted.substr(1, quoted.size() - 2));
  }
  std::vector<std::string> cases;
  cases.reserve(imported.cases.size());
  for (const Json& one : imported.cases) cases.push_back(print_case(one));
  const fs::path whole = (fs::absolute(path) / "").lexically_normal().parent_path();
  text += fmt::format(R"({{
  "title": {},
  "table": {{"total": true}},
  "benchmarks": [
    {{
      "kind": "halo", "variants": ["fill", "amrex_fill", "sum_gather", "amrex_sum"],
      "cases": [
{}
      ]
    }}
  ]
}}
)",
                      one_line("The exchanges of " + whole.filename().string()),
                      fmt::join(cases, ",\n"));
  // What a run would refuse is refused now.
  for (const Case& one : parse_config({path, {}, text}, {}, read).cases) {
    try {
      Workload workload = one.workload(read);
      workload.ranks = 1;
      one.suite->least_bytes(workload);
    } catch (const InputError& error) {
      throw error.within(path + ": " + one.name);
    }
  }
  return {text, imported.assumptions};
}

}  // namespace halobench::bench
