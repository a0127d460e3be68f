#include "core/launch_environment.hpp"

#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <initializer_list>
#include <string_view>
#include <vector>

namespace halobench::bench {
namespace {

/// List mpirun's variables before Slurm's, which a job's shell passes on to all that it starts.
std::optional<int> first_number(std::initializer_list<const char*> names) {
  for (const char* name : names) {
    if (const char* value = std::getenv(name))
      return static_cast<int>(std::strtol(value, nullptr, 10));
  }
  return std::nullopt;
}

}  // namespace

std::optional<std::string> environment_variable(const std::string& name) {
  const char* const value = std::getenv(name.c_str());
  return value == nullptr ? std::nullopt : std::optional<std::string>(value);
}

int launched_copies() {
  return first_number(
             {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS", "PALS_LOCAL_SIZE"})
      .value_or(1);
}

int launched_rank() {
  return first_number(
             {"OMPI_COMM_WORLD_RANK", "PMI_RANK", "PMIX_RANK", "PALS_RANKID", "SLURM_PROCID"})
      .value_or(0);
}

int launched_local_rank() {
  return first_number({"OMPI_COMM_WORLD_LOCAL_RANK", "MV2_COMM_WORLD_LOCAL_RANK", "MPI_LOCALRANKID",
                       "SLURM_LOCALID", "PALS_LOCAL_RANKID", "PMI_LOCAL_RANK"})
      .value_or(0);
}

// Steps started from that shell inherit SLURM_PTY_PORT, but their tasks have no terminal.
bool is_in_srun_shell() {
  const auto task = first_number({"SLURM_TASK_PID"});
  if (!environment_variable("SLURM_PTY_PORT") || !task || *task == getpid()) return false;
  std::error_code ignored;  // the task may be on another node
  const auto input =
      std::filesystem::read_symlink("/proc/" + std::to_string(*task) + "/fd/0", ignored);
  return input.parent_path() == "/dev/pts";
}

void leave_srun_shell_step() {
  const bool is_under_mpirun =
      first_number({"OMPI_COMM_WORLD_SIZE", "MPI_LOCALNRANKS"}).has_value();
  if (is_under_mpirun || launched_copies() == 1 || !is_in_srun_shell()) return;
  std::vector<std::string> names{"SLURM_STEPID"};
  for (char* const* entry = environ; *entry != nullptr; ++entry) {
    const std::string_view text = *entry;
    for (const char* prefix : {"PMI_", "PMIX_", "PALS_", "SLURM_STEP_"}) {
      if (text.starts_with(prefix)) names.emplace_back(text.substr(0, text.find('=')));
    }
  }
  for (const std::string& name : names) unsetenv(name.c_str());
}

}  // namespace halobench::bench
