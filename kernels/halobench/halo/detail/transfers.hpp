#pragma once

#include <cstdint>
#include <vector>

#include "halobench/grid/field_shape.hpp"
#include "halobench/halo/options.hpp"
#include "halobench/messages/detail/message.hpp"

namespace halobench::detail {

/// Each point `p` of `region` in box `target` needs the point `p - shift` of box `source`.
struct Transfer {
  int source = 0;
  int target = 0;
  Index3 shift{};
  Box region;
  /// If the boxes are on different ranks: which of the sends or receives holds the values, and
  /// where.
  int message = 0;
  std::int64_t offset_in_message = 0;

  [[nodiscard]] Box source_region() const { return {region.lo - shift, region.hi - shift}; }
};

/// The order of the copies of a physical point: by box, then by index. It names a node's owner and
/// fixes the order of a sum, and does not depend on where the boxes are.
bool precedes(const Transfer& a, const Transfer& b);

/// One rank's part of an exchange. Transfers are ordered by target, then by `precedes`.
struct Routes {
  std::vector<Transfer> incoming;  ///< to local boxes, from any
  std::vector<Transfer> outgoing;  ///< from local boxes to those out of reach
  std::vector<int> partners;       ///< ranks whose boxes are in reach, and need no message
  MessageLists<> messages;         ///< one message to and from each peer
};

/// Needs no communication: both ends of a message derive the same list. Throws InputError.
Routes find_routes(const FieldShape& shape, const HaloOptions& options);

}  // namespace halobench::detail
