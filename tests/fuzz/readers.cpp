#include "readers.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <fstream>
#include <sstream>

#include "compare/compare.hpp"
#include "config/amrex/run_folder.hpp"
#include "config/config.hpp"
#include "config/import.hpp"
#include "config/selection.hpp"
#include "core/files.hpp"
#include "halobench/input_error.hpp"
#include "report/report.hpp"
#include "results/result_file.hpp"

namespace halobench::bench {
namespace {

/// Random paths are not to be opened.
const std::string& read_nothing(const std::string& path) {
  throw InputError(path + ": there is no such file");
}

/// As far as a run goes before it plans a case.
void read_config(const std::string& text, const std::vector<Override>& overrides) {
  for (const Case& one :
       assign_ranks(parse_config({"fuzz", {}, text}, overrides, read_nothing).cases, {1, 6})) {
    Workload workload = one.workload(read_nothing);
    one.suite->least_bytes(workload);
  }
}

/// An argument on each line: of --axis if it starts with '+', and else of --set.
void read_overrides(const std::string& text) {
  std::vector<Override> overrides;
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);)
    overrides.push_back(
        Override::parse(line.substr(line.starts_with('+') ? 1 : 0), line.starts_with('+')));
  read_config(shipped_configs().at("quick.json"), overrides);
}

/// Any one file that `import` takes.
void read_imported(const std::string& text) {
  import_config("/fuzz", [&](const std::string& path) -> const std::string& {
    return path == "/fuzz" ? text : read_nothing(path);
  });
}

/// The same text as each file that describes a plotfile or checkpoint.
void read_run_files(const std::string& text) {
  for (const std::string name : {"/fuzz/job_info", "/fuzz/Header"}) {
    read_run_folder("/fuzz", [&](const std::string& path) -> const std::string& {
      return path == name ? text : read_nothing(path);
    });
  }
}

void read_result_text(const std::string& text) {
  static const std::string path = "/proc/self/fd/" + std::to_string(memfd_create("result", 0));
  std::ofstream(path) << text;
  const std::vector<Result> results = read_results({path, path});
  render_csv(results);
  render_results(results);
  compare_files({path, path});
}

}  // namespace

const std::map<std::string, std::function<void(const std::string&)>>& readers() {
  static const std::map<std::string, std::function<void(const std::string&)>> all{
      {"config", [](const std::string& text) { read_config(text, {}); }},
      {"set", read_overrides},
      {"import", read_imported},
      {"header", read_run_files},
      {"ranks", parse_rank_map},
      {"result", read_result_text}};
  return all;
}

}  // namespace halobench::bench
