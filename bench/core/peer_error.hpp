#pragma once

#include <stdexcept>

namespace halobench::bench {

/// A peer cannot run. It is thrown on all ranks alike, so they can skip the peer and go on.
struct PeerError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

}  // namespace halobench::bench
