#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace halobench::bench {

using Words = std::vector<std::string>;

/// A line that a POSIX shell splits back into exactly `words`.
std::string shell_line(const Words& words);

inline void append(Words& words, const Words& more) {
  words.insert(words.end(), more.begin(), more.end());
}

/// Pointers into `words`, and a null one after them, as `main` gets its arguments.
std::vector<char*> as_argv(Words& words);

/// Appends an option so that no launcher or parser takes its value for anything else.
void append_option(Words& words, const std::string& name, const std::string& value);

/// Kokkos's own options, such as --kokkos-device-id, with their values. A flag's is "1".
using KokkosOptions = std::map<std::string, std::string>;

Words to_arguments(const KokkosOptions& options);

struct RunOptions {
  std::string config = "quick.json";
  std::optional<std::string> out;
  std::optional<std::string> benchmark_out;
  std::optional<std::string> trace;
  bool force = false;
  bool resume = false;
  bool check = false;
  bool once = false;
  bool profile = false;
  Words only;
  Words skip;
  Words set;
  Words axes;
  Words columns;  ///< as --columns gives them
  KokkosOptions kokkos;
  std::string program = "./halobench";

  [[nodiscard]] bool is_profiled() const { return profile || trace; }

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
  std::optional<std::string> partition;
  std::optional<std::string> constraint;
  std::optional<std::string> reservation;
  std::optional<std::string> time;
  bool submit = false;

  /// A dry run may name none.
  [[nodiscard]] std::string folder_or_example() const { return folder.empty() ? "sweep" : folder; }
  [[nodiscard]] bool describes_job() const {
    return site || account || qos || partition || constraint || reservation || time || submit;
  }
};

struct CompareOptions {
  std::string old_path;
  std::string new_path;
  double threshold_percent = 10;
  bool allows_missing = false;
};

struct AbOptions {
  std::string old_program;
  std::string new_program;
  int time_limit = 600;  ///< seconds
};

/// What a command prints, and whether it exits with 1.
struct Outcome {
  std::string text;
  bool has_failed = false;
};

struct Comparison {
  Outcome outcome;
  /// By rank count, the `kind/case/variant` of each row that more runs could settle.
  std::map<int, Words> unsettled;
};

bool is_in_slurm_job();
bool is_in_pbs_job();

}  // namespace halobench::bench
