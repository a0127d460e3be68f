#pragma once

#include <optional>
#include <string>

// What srun, mpirun and PALS's mpiexec tell a process through its environment. Needs no MPI.
namespace halobench::bench {

std::optional<std::string> environment_variable(const std::string& name);

/// How many copies of this program the launcher started. Under PALS, those on this node.
int launched_copies();

/// This copy's number among all, and among those on its node. 0 without a launcher.
int launched_rank();
int launched_local_rank();

/// Whether this process was started from the shell of `srun --pty`, and not as a task of a step.
bool is_in_srun_shell();

/// In that shell only the first task runs what is typed, so MPI_Init would wait for the others for
/// ever. This removes the step's variables from a program that has no launcher of its own.
void leave_srun_shell_step();

}  // namespace halobench::bench
