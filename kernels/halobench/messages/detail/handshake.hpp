#pragma once

#include <utility>
#include <vector>

#include "halobench/messages/detail/requests.hpp"
#include "halobench/messages/detail/window.hpp"

namespace halobench::detail {

/// Brackets a call in which a rank works on its partners' memory, and they on its. They must list
/// it too. No step waits.
class Handshake {
 public:
  Handshake(Connection& connection, std::vector<int> partners)
      : partners_(std::move(partners)),
        sending_(connection, 2 * partners_.size()),
        ready_(connection, partners_.size()),
        done_(connection, partners_.size()) {}

  [[nodiscard]] bool is_needed() const { return !partners_.empty(); }

  /// Lets the partners work on this rank's memory.
  void say_ready() {
    Window::sync();
    for (const int partner : partners_) {
      ready_.receive(nullptr, 0, MPI_BYTE, partner);
      sending_.send(nullptr, 0, MPI_BYTE, partner);
    }
  }
  /// Whether this rank may work on theirs.
  bool are_ready() { return sync_if(ready_.test()); }

  void say_done() {
    Window::sync();
    for (const int partner : partners_) {
      done_.receive_signal(partner, done_tag);
      sending_.send_signal(partner, done_tag);
    }
  }
  /// Whether this rank's memory is its own again.
  bool are_done() { return sync_if(done_.test() && sending_.test()); }

 private:
  static bool sync_if(bool condition) {
    if (condition) Window::sync();
    return condition;
  }

  std::vector<int> partners_;
  Requests sending_;
  Requests ready_;
  Requests done_;
};

}  // namespace halobench::detail
