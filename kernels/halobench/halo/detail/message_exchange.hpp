#pragma once

#include <mpi.h>

#include <memory>

#include "halobench/halo/detail/transfers.hpp"
#include "halobench/messages/detail/channel.hpp"

// What the ranks do together to set up an exchange. If one rank throws, all do.
namespace halobench::detail {

/// `find_routes`, once the ranks of `comm` are found to agree in all that decides the routes.
Routes find_routes_together(const Group& group, const HaloOptions& options, MPI_Comm comm);

/// The channel for `routes`. It may move their messages within its buffers.
std::unique_ptr<Channel> open_channel(const ChannelSetup& setup, Transport transport,
                                      const Group& group, Routes& routes);

/// The ranks that `routes` has a message or a handshake with.
std::vector<int> neighbours_of(const Routes& routes);

}  // namespace halobench::detail
