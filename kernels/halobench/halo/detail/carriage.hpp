#pragma once

#include <memory>

#include "halobench/halo/detail/transfers.hpp"
#include "halobench/messages/detail/channel.hpp"

namespace halobench::detail {

/// The channel for `routes`, whose messages it may move. `transport` is not `automatic`.
/// Collective.
std::unique_ptr<Channel> make_channel(const ChannelSetup& setup, Transport transport,
                                      const FieldShape& shape, Routes& routes);

}  // namespace halobench::detail
