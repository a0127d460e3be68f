#include "halobench/halo/detail/message_exchange.hpp"

#include <algorithm>

#include "halobench/grid/detail/agreement.hpp"
#include "halobench/halo/detail/bindings.hpp"
#include "halobench/input_error.hpp"
#include "halobench/platform/fingerprint.hpp"

namespace halobench::detail {
namespace {

void require_common_arguments(const Group& group, const HaloOptions& options, MPI_Comm comm) {
  std::vector<const FieldShape*> shapes;
  Fingerprint active_nghost;
  Fingerprint dst_nghost;
  for (const PlannedField& field : group) {
    shapes.push_back(&field.shape);
    active_nghost.add(field.active_nghost);
    dst_nghost.add(field.dst_nghost);
  }
  Fingerprint tuning;
  for (const auto& setting : HaloTuning::settings()) tuning.add(options.tuning.*setting.member);
  require_common_shapes(comm, shapes,
                        {{"method", Fingerprint::of(options.method)},
                         {"transport", Fingerprint::of(options.transport)},
                         {"active_nghost", active_nghost.value()},
                         {"dst_nghost", dst_nghost.value()},
                         {"max_message_bytes", Fingerprint::of(options.max_message_bytes)},
                         {"tuning", tuning.value()}});
}

/// Each message and each pair of partners is hashed at both ends, so over all ranks they cancel.
std::uint64_t checksum_of(const Routes& routes, int rank) {
  std::uint64_t checksum = 0;
  for (const Message& sent : routes.messages.sends)
    checksum ^= Fingerprint::of(rank, sent.peer, sent.size);
  for (const Message& received : routes.messages.receives)
    checksum ^= Fingerprint::of(received.peer, rank, received.size);
  for (const int partner : routes.partners)
    checksum ^= Fingerprint::of(std::min(rank, partner), std::max(rank, partner));
  return checksum;
}

}  // namespace

Routes find_routes_together(const Group& group, const HaloOptions& options, MPI_Comm comm) {
  require_common_arguments(group, options, comm);
  Routes routes;
  succeed_or_throw_together(comm, [&] { routes = find_routes(group, options); });
  if (reduce_over(comm, checksum_of(routes, rank_in(comm)), MPI_BXOR) != 0) {
    throw InputError("shape: only some ranks gave that of a shared field; give the same on all");
  }
  return routes;
}

std::unique_ptr<Channel> open_channel(const ChannelSetup& setup, Transport transport,
                                      const Group& group, Routes& routes) {
  MPI_Comm comm = setup.connection.comm();
  const Transport chosen = size_of(comm) == 1 ? Transport::direct  // with nothing to carry
                                              : TransportSupport::of(comm).choose(transport);
  std::unique_ptr<Channel> channel;
  succeed_or_throw_together(comm, [&] {
    if (chosen == Transport::datatype) {
      channel = make_datatype_channel(
          setup, describe_messages(routes, whole_fields(group), setup.max_message_bytes));
    } else if (chosen == Transport::shared || chosen == Transport::in_place) {
      channel = make_shared_channel(setup, routes.messages);
    } else if (chosen == Transport::staged) {
      channel = make_staged_channel(setup, routes.messages);
    } else {
      channel = make_direct_channel(setup, routes.messages);
    }
  });
  return channel;
}

std::vector<int> neighbours_of(const Routes& routes) {
  std::vector<int> ranks = routes.partners;
  for (const bool is_sent : {true, false}) {
    for (const Message& message : routes.messages.of(is_sent)) ranks.push_back(message.peer);
  }
  return ranks;
}

}  // namespace halobench::detail
