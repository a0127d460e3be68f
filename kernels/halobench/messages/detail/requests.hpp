#pragma once

#include <mpi.h>

#include <cstdint>
#include <span>
#include <vector>

#include "halobench/messages/detail/connection.hpp"

namespace halobench::detail {

/// Messages under way in a call. Their buffers must outlive this. Between two ranks, messages match
/// in the order posted. Persistent requests measured no faster: see docs/transports.md.
class Requests {
 public:
  Requests(Connection& connection, std::size_t capacity);
  ~Requests();
  Requests(const Requests&) = delete;
  Requests& operator=(const Requests&) = delete;

  void send(const void* buffer, int count, MPI_Datatype type, int peer);
  void receive(void* buffer, int count, MPI_Datatype type, int peer);
  /// A signal is an empty message that follows all other messages of its call.
  void send_signal(int peer, int tag);
  void receive_signal(int peer, int tag);

  /// The places, in the order posted, of those that have newly completed. Throws if a peer has made
  /// a call of another signature, or has left.
  std::span<const int> take_completed();
  /// The size of the receive that is `arrival`-th among those.
  [[nodiscard]] int bytes_of(std::size_t arrival) const {
    int bytes = 0;
    MPI_Get_count(&statuses_[arrival], MPI_BYTE, &bytes);
    return bytes;
  }
  [[nodiscard]] bool is_complete() const { return pending_ == 0; }
  bool test() {
    take_completed();
    return is_complete();
  }

 private:
  friend class Connection;

  enum class Role : std::uint8_t { send, receive, signal };
  struct Entry {
    Role role;
    int peer;
    std::int64_t step;  ///< that the peer must reach
  };

  MPI_Request* add(Role role, int peer);
  /// Waits for each message until it is complete or its peer has left. It waits for no signal.
  void settle();

  Connection& connection_;
  std::vector<MPI_Request> requests_;
  std::vector<Entry> entries_;
  std::vector<int> completed_;
  std::vector<MPI_Status> statuses_;
  int pending_ = 0;
};

}  // namespace halobench::detail
