#pragma once

#include <mpi.h>

#include <exception>
#include <stdexcept>

namespace halobench {

/// Runs `work`. If it throws on any rank of `comm`, this throws on all. Collective.
template <class Work>
void succeed_or_throw_together(MPI_Comm comm, Work work) {
  std::exception_ptr failure;
  try {
    work();
  } catch (...) {
    failure = std::current_exception();
  }
  int failures = failure ? 1 : 0;
  MPI_Allreduce(MPI_IN_PLACE, &failures, 1, MPI_INT, MPI_SUM, comm);
  if (failure) std::rethrow_exception(failure);
  if (failures > 0) throw std::runtime_error("halobench: another rank could not build its plan");
}

}  // namespace halobench
