#pragma once

#include <cstdint>
#include <string>

#include "core/options.hpp"

namespace halobench::bench {

struct CommandLine {
  enum class Action : std::uint8_t {
    run,
    sweep,
    ab,
    make_config,
    report,
    compare,
    list,
    schema,
    print_help
  };

  Action action = Action::run;
  bool is_dry = false;
  RunOptions run;
  SweepOptions sweep;
  CompareOptions compare;
  AbOptions ab;
  Words result_paths;
  std::string format = "md";
  std::string import_path;
  std::string help;
};

/// Throws InputError.
CommandLine parse_command_line(int argc, const char* const* argv);

}  // namespace halobench::bench
