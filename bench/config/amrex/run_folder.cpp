#include "config/amrex/run_folder.hpp"

#include <algorithm>

#include "config/amrex/scanner.hpp"
#include "halobench/input_error.hpp"

namespace halobench::bench {
namespace {

namespace fs = std::filesystem;

/// Calls `use(text)` if the file can be read, and names it in any error.
template <class Use>
void if_readable(const fs::path& path, const FileReader& read, Use use) {
  const std::string* text = nullptr;
  try {
    text = &read(path.string());
  } catch (const InputError&) {
    return;
  }
  try {
    use(*text);
  } catch (const InputError& error) {
    throw error.within(path.string());
  }
}

void read_plotfile_header(const std::string& text, RunFolder& run) {
  Scanner scanner(text);
  const auto skip_lines = [&](int count) {
    for (; count > 0 && !Scanner(scanner).at_end(); --count) scanner.line();
  };
  scanner.line();
  skip_lines(scanner.integer() + 3);  // the variables' names, the dimensions and the time
  run.is_plotfile = true;
  run.levels = scanner.integer() + 1;
  if (run.levels < 1 || run.levels > max_levels) scanner.fail("this is no number of levels");
  scanner.find("((");
  for (int level = 0; level < run.levels; ++level) run.domains.push_back(scanner.box().box);
}

void read_checkpoint_header(const std::string& text, RunFolder& run) {
  const BoxFile header = parse_box_file(text);
  run.levels = static_cast<int>(header.levels.size());
  for (const BoxList& level : header.levels) {
    if (level.domain) run.domains.push_back(*level.domain);
    if (level.periodic) run.periodic = level.periodic;
  }
}

/// Up to three numbers that follow the last ':' or '=' of a line, before any comment.
Index3 numbers_in(std::string_view line, int missing) {
  line = line.substr(0, line.find('#'));
  Scanner scanner(line.substr(line.find_last_of(":=") + 1));
  Index3 numbers{missing, missing, missing};
  for (int& number : numbers) {
    scanner.accept("[");
    scanner.accept(",");
    if (scanner.sees("0")) number = scanner.integer();
  }
  return numbers;
}

/// WarpX, Castro and others write their parameters and each level's size there.
void read_job_information(const std::string& text, RunFolder& run) {
  Scanner parameters(text);
  while (parameters.find("geometry.is_periodic")) {
    const Index3 wraps = numbers_in(parameters.line(), 0);
    run.periodic = {wraps[0] != 0, wraps[1] != 0, wraps[2] != 0};
  }
  if (!run.domains.empty()) return;
  Scanner sizes(text);
  while (std::ssize(run.domains) < max_levels && sizes.find("maximum zones"))
    run.domains.push_back({{}, numbers_in(sizes.line(), 1) - Index3{1, 1, 1}});
}

}  // namespace

bool is_plotfile_header(const std::string& text) {
  Scanner scanner(text);
  const std::string_view version = scanner.line();
  return version.find("-V1.") != std::string_view::npos &&
         version.find(' ') == std::string_view::npos;
}

RunFolder read_run_folder(const fs::path& folder, const FileReader& read) {
  RunFolder run;
  for (const char* name : {"Header", "WarpXHeader"}) {
    if (run.levels > 0) break;
    if_readable(folder / name, read, [&](const std::string& text) {
      is_plotfile_header(text) ? read_plotfile_header(text, run)
                               : read_checkpoint_header(text, run);
    });
  }
  for (const char* name : {"job_info", "warpx_job_info"})
    if_readable(folder / name, read,
                [&](const std::string& text) { read_job_information(text, run); });
  return run;
}

std::optional<int> level_of_folder(const fs::path& folder) {
  const std::string name = folder.filename().string();
  Scanner scanner(name);
  if (!scanner.accept("Level_") || !scanner.sees("0")) return std::nullopt;
  const int level = scanner.integer();
  return scanner.at_end() && level >= 0 ? std::optional(level) : std::nullopt;
}

bool is_on_coarse_patch(const std::string& name) {
  return name.ends_with("_cp") || name.ends_with("_cp_H");
}

BoxFile read_box_file(const fs::path& path, const FileReader& read) {
  const std::string& text = read(path.string());
  BoxFile file;
  try {
    if (is_plotfile_header(text))
      throw InputError("a plotfile's Header has no boxes; name its Level_0/Cell_H, or import it");
    file = parse_box_file(text);
  } catch (const InputError& error) {
    throw error.within(path.string());
  }
  const fs::path folder = fs::absolute(path).lexically_normal().parent_path();
  const auto level = level_of_folder(folder);
  if (file.form != BoxFile::Form::field_header || !level) return file;
  const RunFolder run = read_run_folder(folder.parent_path(), read);
  const int indices = *level - (is_on_coarse_patch(path.filename().string()) ? 1 : 0);
  if (indices >= 0 && indices < std::ssize(run.domains))
    file.levels.front().domain = run.domains[indices];
  file.levels.front().periodic = run.periodic;
  return file;
}

}  // namespace halobench::bench
