#pragma once

#include <cstdint>
#include <vector>

// Watches the library from outside, through MPI's profiling interface and operator new.
namespace halobench::test {

struct Send {
  int peer;
  int tag;
  std::int64_t bytes;
};

/// The sends since the last call.
std::vector<Send> take_sends();

/// While this exists, MPI says that only each few neighbouring ranks share memory.
struct PretendNodes {
  explicit PretendNodes(int ranks_per_node);
  ~PretendNodes();
};

/// Calls of operator new so far, on this thread.
std::int64_t heap_allocations();

}  // namespace halobench::test
