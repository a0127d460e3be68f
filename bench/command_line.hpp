#pragma once

#include <cstdint>
#include <string>

#include "options.hpp"

namespace halobench::bench {

struct CommandLine {
  enum class Action : std::uint8_t { run, sweep, report, list, print_help };

  Action action = Action::run;
  bool is_dry = false;
  RunOptions run;
  SweepOptions sweep;
  Words result_paths;
  std::string help;
};

/// Throws InputError.
CommandLine parse_command_line(int argc, const char* const* argv);

}  // namespace halobench::bench
