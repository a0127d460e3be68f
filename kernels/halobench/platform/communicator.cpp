#include "halobench/platform/communicator.hpp"

#include <array>
#include <stdexcept>
#include <string>

#include "halobench/input_error.hpp"

namespace halobench {
namespace {

int ask(MPI_Comm comm, int (*query)(MPI_Comm, int*)) {
  int is_running = 0;
  MPI_Initialized(&is_running);
  if (is_running == 0) throw InputError("comm: MPI is not running; call MPI_Init first");
  int joins_two_groups = 0;
  if (comm != MPI_COMM_NULL) MPI_Comm_test_inter(comm, &joins_two_groups);
  if (comm == MPI_COMM_NULL || joins_two_groups != 0) {
    throw InputError("comm: it is null or an intercommunicator; give that of the layout's ranks");
  }
  int answer = 0;
  query(comm, &answer);
  return answer;
}

/// Cut to a fixed size, so that one broadcast carries it.
struct Failure {
  bool is_input_error = false;
  std::array<char, 1023> message{};
};

Failure describe(const std::exception_ptr& failure) {
  Failure described;
  std::string message = "an unknown error";
  try {
    std::rethrow_exception(failure);
  } catch (const std::exception& error) {
    described.is_input_error = dynamic_cast<const InputError*>(&error) != nullptr;
    message = error.what();
  } catch (...) {
    described.is_input_error = false;
  }
  message.copy(described.message.data(), described.message.size() - 1);
  return described;
}

}  // namespace

int rank_in(MPI_Comm comm) {
  return comm == MPI_COMM_SELF ? 0 : ask(comm, MPI_Comm_rank);
}

int size_of(MPI_Comm comm) {
  return comm == MPI_COMM_SELF ? 1 : ask(comm, MPI_Comm_size);
}

std::uint64_t reduce_over(MPI_Comm comm, std::uint64_t value, MPI_Op operation) {
  if (size_of(comm) > 1) MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_UINT64_T, operation, comm);
  return value;
}

void throw_together(MPI_Comm comm, const std::exception_ptr& failure) {
  const int ranks = size_of(comm);
  const auto first = static_cast<int>(reduce_over(comm, failure ? rank_in(comm) : ranks, MPI_MIN));
  if (first == ranks) return;
  Failure theirs = failure ? describe(failure) : Failure{};
  if (ranks > 1) MPI_Bcast(&theirs, sizeof(theirs), MPI_BYTE, first, comm);
  if (failure) std::rethrow_exception(failure);
  const std::string message =
      theirs.message.data() + std::string(" (on rank ") + std::to_string(first) + ')';
  if (theirs.is_input_error) throw InputError(message);
  throw std::runtime_error(message);
}

void require_agreement(MPI_Comm comm, const std::vector<CommonArgument>& arguments) {
  if (size_of(comm) == 1) return;
  // A bit differs between ranks exactly if some rank has it set and some rank has it clear.
  std::vector<std::uint64_t> bits;
  for (const CommonArgument& argument : arguments)
    bits.insert(bits.end(), {argument.fingerprint, ~argument.fingerprint});
  MPI_Allreduce(MPI_IN_PLACE, bits.data(), static_cast<int>(bits.size()), MPI_UINT64_T, MPI_BOR,
                comm);
  for (std::size_t at = 0; at < arguments.size(); ++at) {
    if ((bits[2 * at] & bits[2 * at + 1]) == 0) continue;
    throw InputError(arguments[at].name +
                     std::string(": the ranks differ in it; give the same on every rank"));
  }
}

}  // namespace halobench
