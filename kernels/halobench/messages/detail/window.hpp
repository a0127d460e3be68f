#pragma once

#include <mpi.h>

#include <algorithm>
#include <cstdint>
#include <vector>

#include "halobench/messages/detail/requests.hpp"

namespace halobench::detail {

/// The ranks of a communicator that share memory with this one. Members are collective over them.
class Node {
 public:
  explicit Node(MPI_Comm comm);
  ~Node() { MPI_Comm_free(&comm_); }
  Node(const Node&) = delete;
  Node& operator=(const Node&) = delete;

  [[nodiscard]] MPI_Comm comm() const { return comm_; }
  /// Their ranks in the original communicator, rising.
  [[nodiscard]] const std::vector<int>& members() const { return members_; }
  [[nodiscard]] bool has(int rank) const { return std::ranges::binary_search(members_, rank); }

  /// Returns the value of each member.
  [[nodiscard]] std::vector<std::int64_t> gather(std::int64_t value) const;
  [[nodiscard]] std::int64_t sum(std::int64_t value) const;
  /// Whether a window can be had, if each member asks for its own `size`.
  [[nodiscard]] bool has_room_for(std::int64_t size) const;

 private:
  MPI_Comm comm_ = MPI_COMM_NULL;
  std::vector<int> members_;
};

/// One array of zeros for a whole node, of which each rank has a part. Making and destroying it are
/// collective.
class Window {
 public:
  Window(const Node& node, std::int64_t size);
  ~Window();
  Window(const Window&) = delete;
  Window& operator=(const Window&) = delete;

  [[nodiscard]] double* values() const { return values_; }
  /// The offset of this rank's part, which starts a cache line.
  [[nodiscard]] std::int64_t own_offset() const { return own_offset_; }
  /// Orders loads and stores against the messages before and after.
  void sync() const { MPI_Win_sync(window_); }

 private:
  MPI_Win window_ = MPI_WIN_NULL;
  double* values_ = nullptr;
  std::int64_t own_offset_ = 0;
  std::int64_t own_bytes_;
};

/// A barrier with just the ranks whose memory this one touches, which must list it too.
class Handshake {
 public:
  Handshake(MPI_Comm comm, const std::vector<int>& partners)
      : requests_(comm, 2 * partners.size()) {
    for (const int partner : partners) signals_.push_back({partner, 0, 0, ready_tag});
  }

  [[nodiscard]] bool is_needed() const { return !signals_.empty(); }

  /// When it returns, this rank sees all that its partners wrote to `window` before they called it.
  void meet(const Window& window) {
    window.sync();
    requests_.receive(window.values(), signals_);
    requests_.send(window.values(), signals_);
    requests_.wait();
    window.sync();
  }

 private:
  std::vector<Message> signals_;
  Requests requests_;
};

}  // namespace halobench::detail
