#pragma once

#include <cstdint>
#include <vector>

#include "halobench/grid/field_shape.hpp"
#include "halobench/halo/options.hpp"

namespace halobench::detail {

/// Each point `p` of `region` in box `target` needs the point `p - shift` of box `source`.
struct Transfer {
  int source = 0;
  int target = 0;
  Index3 shift{};
  Box region;
  /// Where the values lie in the send or receive buffer, if the boxes are on different ranks.
  std::int64_t message_offset = 0;

  [[nodiscard]] Box source_region() const { return {region.lo - shift, region.hi - shift}; }
};

/// The order of the copies of a physical point: by box, then by index. It names a node's owner and
/// fixes the order of a sum, and does not depend on where the boxes are.
bool precedes(const Transfer& a, const Transfer& b);

/// All that one peer sends or is sent, as a range of doubles in a buffer.
struct Message {
  int peer = 0;
  std::int64_t offset = 0;
  std::int64_t size = 0;
};

/// One rank's part of an exchange. Transfers are ordered by target, then by `precedes`.
struct Routes {
  std::vector<Transfer> incoming;  ///< to local boxes, from any
  std::vector<Transfer> outgoing;  ///< from local boxes to other ranks'
  std::vector<Message> receives;
  std::vector<Message> sends;
};

/// Needs no communication: both ends of a message derive the same list. Throws InputError.
Routes find_routes(const FieldShape& shape, const HaloOptions& options);

/// Doubles in a buffer that holds `messages`.
std::int64_t buffer_size(const std::vector<Message>& messages);

}  // namespace halobench::detail
