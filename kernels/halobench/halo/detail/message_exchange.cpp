#include "halobench/halo/detail/message_exchange.hpp"

#include "halobench/input_error.hpp"
#include "halobench/platform/communicator.hpp"
#include "halobench/platform/launch.hpp"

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

std::unique_ptr<Channel> make_channel(const ChannelSetup& setup, Transport transport,
                                      const FieldShape& shape, Routes& routes) {
  MessageLists<>& lists = routes.messages;
  if (transport == Transport::datatype) {
    return make_datatype_channel(setup, {in_field(shape, lists.sends, routes.outgoing, true),
                                         in_field(shape, lists.receives, routes.incoming, false)});
  }
  if (transport == Transport::shared || transport == Transport::in_place) {
    return make_shared_channel(setup, lists);
  }
  if (transport == Transport::staged) return make_staged_channel(setup, lists);
  return make_direct_channel(setup, lists);
}

}  // namespace

Routes find_routes_together(const FieldShape& shape, const HaloOptions& options, MPI_Comm comm) {
  int rank = 0;
  int ranks = 0;
  MPI_Comm_rank(comm, &rank);
  MPI_Comm_size(comm, &ranks);
  Routes routes;
  succeed_or_throw_together(comm, [&] {
    if (rank != shape.rank() || ranks != shape.layout().ranks()) {
      throw InputError("comm: its rank or size is not the shape's; build the shape for this comm");
    }
    routes = find_routes(shape, options);
  });
  return routes;
}

MessageExchange::MessageExchange(const ChannelSetup& setup, Transport transport,
                                 const FieldShape& shape, Routes& routes)
    : has_messages_(!routes.messages.sends.empty() || !routes.messages.receives.empty()) {
  const Transport chosen = shape.layout().ranks() == 1
                               ? Transport::direct  // with nothing to carry
                               : TransportSupport::of(setup.comm).choose(transport);
  succeed_or_throw_together(setup.comm,
                            [&] { channel_ = make_channel(setup, chosen, shape, routes); });
}

void MessageExchange::send(double* field) const {
  if (!has_messages_) return;
  const ToolRegion region("halobench::halo::send");
  channel_->send(field);
}

void MessageExchange::wait() const {
  if (!has_messages_) return;
  const ToolRegion region("halobench::halo::wait");
  channel_->wait();
}

}  // namespace halobench::detail
