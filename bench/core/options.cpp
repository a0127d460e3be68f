#include "core/options.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <string_view>

namespace halobench::bench {

Words to_arguments(const KokkosOptions& options) {
  Words words;
  for (const auto& [name, value] : options) words.push_back(fmt::format("{}={}", name, value));
  return words;
}

Words RunOptions::arguments() const {
  Words words;
  append_option(words, "--config", config);
  for (const std::string& pattern : only) append_option(words, "--only", pattern);
  for (const std::string& pattern : skip) append_option(words, "--skip", pattern);
  for (const std::string& change : set) append_option(words, "--set", change);
  for (const std::string& axis : axes) append_option(words, "--axis", axis);
  append(words, to_arguments(kokkos));
  if (check) words.emplace_back("--check");
  if (once) words.emplace_back("--once");
  if (is_profiled()) words.emplace_back("--profile");
  return words;
}

std::string RunOptions::command(int ranks) const {
  const char* const outside_slurm = is_in_pbs_job() ? "mpiexec" : "mpirun";
  return shell_line(
             {is_in_slurm_job() ? "srun" : outside_slurm, "-n", std::to_string(ranks), program}) +
         ' ' + shell_line(arguments());
}

bool is_in_pbs_job() {
  return std::getenv("PBS_JOBID") != nullptr;
}

bool is_in_slurm_job() {
  return std::getenv("SLURM_JOB_ID") != nullptr;
}

namespace {

std::string shell_word(const std::string& word) {
  const auto is_plain = [](unsigned char letter) {
    return std::isalnum(letter) != 0 ||
           std::string_view("_-+=.,/:").find(static_cast<char>(letter)) != std::string_view::npos;
  };
  if (!word.empty() && std::ranges::all_of(word, is_plain)) return word;
  std::string quoted = "'";
  for (const char letter : word) quoted += letter == '\'' ? "'\\''" : std::string(1, letter);
  return quoted + "'";
}

}  // namespace

std::string shell_line(const Words& words) {
  std::string line;
  for (const std::string& word : words) line += (line.empty() ? "" : " ") + shell_word(word);
  return line;
}

std::vector<char*> as_argv(Words& words) {
  std::vector<char*> arguments(words.size() + 1);
  std::ranges::transform(words, arguments.begin(), [](std::string& word) { return word.data(); });
  return arguments;
}

void append_option(Words& words, const std::string& name, const std::string& value) {
  if (value.starts_with('-') || value == ":") {  // mpirun starts another program at a colon
    words.push_back(name + '=' + value);
  } else {
    words.insert(words.end(), {name, value});
  }
}

}  // namespace halobench::bench
