#pragma once

#include <mpi.h>

#include <span>
#include <vector>

#include "halobench/messages/detail/message.hpp"

namespace halobench::detail {

/// Messages under way. Their buffers must outlive this, which waits for them when it goes.
/// Persistent requests measured no faster: see docs/transports.md.
class Requests {
 public:
  Requests(MPI_Comm comm, std::size_t capacity) : comm_(comm), done_(capacity) {
    requests_.reserve(capacity);
  }
  ~Requests() { wait(); }
  Requests(const Requests&) = delete;
  Requests& operator=(const Requests&) = delete;

  void receive(double* buffer, std::span<const Message> pieces, MPI_Datatype type = MPI_DOUBLE) {
    for (const auto& [peer, offset, size, tag] : pieces) {
      MPI_Irecv(buffer + offset, static_cast<int>(size), type, peer, tag, comm_,
                &requests_.emplace_back());
    }
  }

  void send(const double* buffer, std::span<const Message> pieces, MPI_Datatype type = MPI_DOUBLE) {
    for (const auto& [peer, offset, size, tag] : pieces) {
      MPI_Isend(buffer + offset, static_cast<int>(size), type, peer, tag, comm_,
                &requests_.emplace_back());
    }
  }

  /// The places, in the order posted, of those that have newly completed. With `block`, it is empty
  /// only once all have.
  std::span<const int> take_completed(bool block) {
    int count = 0;
    (block ? MPI_Waitsome : MPI_Testsome)(static_cast<int>(requests_.size()), requests_.data(),
                                          &count, done_.data(), MPI_STATUSES_IGNORE);
    return std::span(done_).first(count == MPI_UNDEFINED ? 0 : count);
  }

  void wait() {
    if (requests_.empty()) return;
    MPI_Waitall(static_cast<int>(requests_.size()), requests_.data(), MPI_STATUSES_IGNORE);
    requests_.clear();
  }

 private:
  MPI_Comm comm_;
  std::vector<MPI_Request> requests_;
  std::vector<int> done_;
};

}  // namespace halobench::detail
