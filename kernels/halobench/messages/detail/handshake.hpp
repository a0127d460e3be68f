#pragma once

#include <vector>

#include "halobench/messages/detail/requests.hpp"
#include "halobench/messages/detail/window.hpp"

namespace halobench::detail {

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
