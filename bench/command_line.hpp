#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace halobench::bench {

struct RunOptions {
  std::string config = "quick.json";
  std::optional<std::string> out;
  std::optional<std::string> benchmark_out;
  bool force = false;
  bool check = false;
  std::vector<std::string> only;
  std::vector<std::string> skip;
  std::vector<std::string> set;
  std::string program = "./halobench";

  /// A shell command for the same cases on `ranks` ranks. It leaves out the output files.
  [[nodiscard]] std::string command(int ranks) const;
};

struct CommandLine {
  enum class Action : std::uint8_t { run, dry_run, report, list, print_help };

  Action action = Action::run;
  RunOptions run;
  std::vector<std::string> report_paths;
  std::string help;
};

/// Throws InputError.
CommandLine parse_command_line(int argc, const char* const* argv);

}  // namespace halobench::bench
