#pragma once

#include <cstdint>
#include <vector>

#include "halobench/halo/detail/group.hpp"
#include "halobench/messages/detail/message.hpp"

namespace halobench::detail {

/// Each point `p` of `region` in box `target` needs the point `p - shift` of box `source`.
struct Transfer {
  int source = 0;
  int target = 0;
  Index3 shift{};
  Box region;
  /// If the boxes are on different ranks: which of the sends or receives holds the values, and how
  /// many points of the same field precede them there.
  int message = 0;
  std::int64_t first_point = 0;

  [[nodiscard]] Box source_region() const { return {region.lo - shift, region.hi - shift}; }
};

/// The order of the copies of a physical point: by box, then by index. It names a node's owner and
/// fixes the order of a sum, and does not depend on where the boxes are.
bool precedes(const Transfer& a, const Transfer& b);

/// One field's part of an exchange. Transfers are ordered by target, then by `precedes`.
struct FieldRoutes {
  std::vector<Transfer> incoming;  ///< to local boxes, from any
  std::vector<Transfer> outgoing;  ///< from local boxes to those out of reach
  /// How many of its points each message holds. A message goes by field, component and point.
  MessageLists<std::int64_t> points;
};

/// One rank's part of an exchange.
struct Routes {
  std::vector<FieldRoutes> fields;
  std::vector<int> partners;  ///< ranks whose boxes are in reach, and need no message
  MessageLists<> messages;    ///< one to and from each peer, with room for all components
};

/// Needs no communication: both ends of a message derive the same list. Throws InputError.
Routes find_routes(const Group& group, const HaloOptions& options);

}  // namespace halobench::detail
