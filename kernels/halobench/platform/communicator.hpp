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

/// A private copy of a communicator. Making and destroying it are collective.
class DuplicateComm {
 public:
  explicit DuplicateComm(MPI_Comm comm) { MPI_Comm_dup(comm, &comm_); }
  ~DuplicateComm() {
    if (comm_ != MPI_COMM_NULL) MPI_Comm_free(&comm_);
  }
  DuplicateComm(const DuplicateComm&) = delete;
  DuplicateComm& operator=(const DuplicateComm&) = delete;

  [[nodiscard]] MPI_Comm get() const { return comm_; }

 private:
  MPI_Comm comm_ = MPI_COMM_NULL;
};

}  // namespace halobench
