#pragma once

#include <mpi.h>

#include <cstdint>
#include <exception>
#include <vector>

// On MPI_COMM_SELF, these functions call no MPI, which therefore need not be running.
namespace halobench {

/// Both throw InputError unless MPI is running and `comm` is an intracommunicator.
int rank_in(MPI_Comm comm);
int size_of(MPI_Comm comm);

/// Collective.
std::uint64_t reduce_over(MPI_Comm comm, std::uint64_t value, MPI_Op operation);

/// If `failure` is set on any rank of `comm`, this throws on all. A rank without one throws the
/// message of the lowest that has one, as an InputError if that is one. Collective.
void throw_together(MPI_Comm comm, const std::exception_ptr& failure);

/// Runs `work`. If it throws on any rank of `comm`, this throws on all. Collective.
template <class Work>
void succeed_or_throw_together(MPI_Comm comm, Work work) {
  std::exception_ptr failure;
  try {
    work();
  } catch (...) {
    failure = std::current_exception();
  }
  throw_together(comm, failure);
}

/// An argument that every rank must give alike.
struct CommonArgument {
  const char* name;
  std::uint64_t fingerprint;
};

/// Throws InputError on every rank, naming the first argument in which the ranks differ.
/// Collective. All ranks must list the same names.
void require_agreement(MPI_Comm comm, const std::vector<CommonArgument>& arguments);

}  // namespace halobench
