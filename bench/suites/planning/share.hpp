#pragma once

#include <cstdint>

#include "halobench/halo/options.hpp"

namespace halobench::bench {

/// A periodic domain of equal boxes, on ranks that need not exist.
struct PlannedJob {
  Index3 boxes;
  Index3 box_size;
  Index3 nghost;
  int ranks;
};

struct PlannedShare {
  std::int64_t boxes = 0;
  std::int64_t peers = 0;
  std::int64_t values_in = 0;  ///< that its boxes take from others
  std::int64_t values_sent = 0;
  std::int64_t values_received = 0;
  std::int64_t plan_bytes = 0;
  std::uint64_t digest = 0;  ///< of the peers, and the size of each message
};

/// Everything from splitting the domain to uploading the passes, for the rank of the middle box.
PlannedShare plan_one_share(const PlannedJob& job, HaloMethod method);

}  // namespace halobench::bench
