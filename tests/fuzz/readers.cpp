#include "readers.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <fstream>
#include <sstream>

#include "compare/compare.hpp"
#include "config/box_file.hpp"
#include "config/config.hpp"
#include "config/selection.hpp"
#include "core/files.hpp"
#include "halobench/grid/layout.hpp"
#include "report/report.hpp"
#include "results/result_file.hpp"

namespace halobench::bench {
namespace {

/// As far as a run goes before it plans a case.
void read_config(const std::string& text, const std::vector<Override>& overrides) {
  const Ranks alone;
  InputFiles files(alone);
  for (const Case& one : assign_ranks(parse_config({"fuzz", {}, text}, overrides).cases, {1, 6})) {
    if (!one.paths().empty()) continue;  // random paths are not to be opened
    Workload workload = one.workload(files);
    one.suite->least_bytes(workload);
  }
}

/// An argument of --set on each line.
void read_overrides(const std::string& text) {
  std::vector<Override> overrides;
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) overrides.push_back(Override::parse(line));
  read_config(shipped_configs().at("quick.json"), overrides);
}

void read_boxes(const std::string& text) {
  const Layout layout({{1024, 1024, 1024}}, parse_box_array(text, {true, false, false}), 3);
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
      {"boxes", read_boxes},
      {"result", read_result_text}};
  return all;
}

}  // namespace halobench::bench
