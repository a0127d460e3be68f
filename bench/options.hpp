#pragma once

#include <optional>
#include <set>
#include <string>

#include "shell_words.hpp"

namespace halobench::bench {

struct RunOptions {
  std::string config = "quick.json";
  std::optional<std::string> out;
  std::optional<std::string> benchmark_out;
  bool force = false;
  bool resume = false;
  bool check = false;
  Words only;
  Words skip;
  Words set;
  std::string program = "./halobench";

  /// The arguments that choose the same work. They leave out the output files.
  [[nodiscard]] Words arguments() const;
  /// A shell command for that work on `ranks` ranks.
  [[nodiscard]] std::string command(int ranks) const;
};

struct SweepOptions {
  std::string folder;
  std::set<int> ranks;  ///< empty: those that the config names
  std::optional<std::string> launcher;
  Words launcher_arguments;
  int step_timeout = 900;
  std::optional<std::string> site;
  std::optional<std::string> account;
  std::optional<std::string> qos;
  std::optional<std::string> time;
  bool submit = false;

  [[nodiscard]] bool asks_for_slurm() const { return site || account || qos || time || submit; }
};

bool is_in_slurm_job();

}  // namespace halobench::bench
