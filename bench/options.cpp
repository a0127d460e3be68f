#include "options.hpp"

#include <fmt/format.h>

#include <cstdlib>

namespace halobench::bench {

Words RunOptions::arguments() const {
  Words words;
  append_option(words, "--config", config);
  for (const std::string& pattern : only) append_option(words, "--only", pattern);
  for (const std::string& pattern : skip) append_option(words, "--skip", pattern);
  for (const std::string& change : set) append_option(words, "--set", change);
  for (const auto& [name, value] : kokkos) words.push_back(fmt::format("{}={}", name, value));
  if (check) words.emplace_back("--check");
  if (once) words.emplace_back("--once");
  if (is_profiled()) words.emplace_back("--profile");
  return words;
}

std::string RunOptions::command(int ranks) const {
  return shell_line({is_in_slurm_job() ? "srun" : "mpirun", "-n", std::to_string(ranks), program}) +
         ' ' + shell_line(arguments());
}

bool is_in_slurm_job() {
  return std::getenv("SLURM_JOB_ID") != nullptr;
}

}  // namespace halobench::bench
