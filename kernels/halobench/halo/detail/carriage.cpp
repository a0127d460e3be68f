#include "halobench/halo/detail/carriage.hpp"

namespace halobench::detail {
namespace {

/// Each message as the blocks of the field that it reads, if `is_sent`, or else writes.
std::vector<StridedMessage> in_field(const FieldShape& shape, const std::vector<Message>& messages,
                                     const std::vector<Transfer>& transfers, bool is_sent) {
  std::vector<StridedMessage> strided;
  strided.reserve(messages.size());
  for (const Message& message : messages) strided.push_back({message.peer, {}});
  for (const Transfer& transfer : transfers) {
    if (!is_sent && shape.is_local(transfer.source)) continue;
    const BoxStorage& storage = shape.storage(is_sent ? transfer.source : transfer.target);
    const Box points = is_sent ? transfer.source_region() : transfer.region;
    for (int component = 0; component < shape.options().ncomp; ++component) {
      strided[transfer.message].blocks.push_back({storage.offset_of(points.lo, component),
                                                  points.extent(), storage.row_stride,
                                                  storage.plane_stride});
    }
  }
  return strided;
}

}  // namespace

std::unique_ptr<Channel> make_channel(const ChannelSetup& setup, Transport transport,
                                      const FieldShape& shape, Routes& routes) {
  Mail<>& mail = routes.mail;
  if (transport == Transport::datatype) {
    return make_datatype_channel(setup, {in_field(shape, mail.sends, routes.outgoing, true),
                                         in_field(shape, mail.receives, routes.incoming, false)});
  }
  if (transport == Transport::shared || transport == Transport::in_place) {
    return make_shared_channel(setup, mail);
  }
  if (transport == Transport::staged) return make_staged_channel(setup, mail);
  return make_direct_channel(setup, mail);
}

}  // namespace halobench::detail
