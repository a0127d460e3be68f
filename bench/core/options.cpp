#include "core/options.hpp"

#include <fmt/format.h>

#include <cstdlib>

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

}  // namespace halobench::bench
