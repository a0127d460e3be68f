#pragma once

#include <mpi.h>

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "halobench/deposit/detail/boxes/sums.hpp"
#include "halobench/halo/detail/message_exchange.hpp"

namespace halobench::detail {

/// A few rows of points at each end of a transfer: in the sums, or in a message.
struct Patch {
  struct End {
    std::int64_t offset;
    std::int64_t row_stride;
    std::int64_t plane_stride;
  };

  End from;
  End to;
  Kokkos::Array<int, 3> extent;
};

/// Patches in groups. No two groups write the same point, so CPU threads need no atomics.
struct PatchGroups {
  DeviceArray<Patch> patches;
  DeviceArray<int> starts;  ///< of each group, then the end

  [[nodiscard]] std::int64_t bytes() const { return bytes_of(patches) + bytes_of(starts); }
};

/// SumBoundary for exact sums. They need no order, so each point that holds something is simply
/// added to the valid points that it copies. Making and running it are collective.
class GhostFold {
 public:
  /// The sums of `shapes[c]` start at `starts[c]`. All travel in one message a peer.
  GhostFold(const ExecutionSpace& space, const std::vector<FieldShape>& shapes,
            std::span<const std::int64_t> starts, MPI_Comm comm);

  void run(const ExecutionSpace& space, const MeshSums& sums, Schedule schedule);

  [[nodiscard]] std::int64_t device_bytes() const;

 private:
  Connection connection_;
  std::unique_ptr<Channel> channel_;
  PatchGroups sent_;
  PatchGroups local_;
  PatchGroups received_;
  /// A node that is valid in two local boxes is both read and added to. So it is set aside first.
  PatchGroups to_aside_;
  PatchGroups from_aside_;
  DeviceArray<double> aside_;
};

}  // namespace halobench::detail
