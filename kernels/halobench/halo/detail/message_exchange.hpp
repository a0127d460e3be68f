#pragma once

#include <mpi.h>

#include <memory>
#include <string>

#include "halobench/halo/detail/transfers.hpp"
#include "halobench/messages/detail/channel.hpp"

namespace halobench::detail {

/// `find_routes`, for the ranks of `comm`. If it throws on one, it throws on all. Collective.
Routes find_routes_together(const FieldShape& shape, const HaloOptions& options, MPI_Comm comm);

/// Carries the messages of one rank's routes. A call takes its four steps in order, and a rank
/// with no messages passes straight through them. Making and destroying it are collective.
class MessageExchange {
 public:
  /// May move the messages of `routes` within their buffers. If it throws on one rank, it throws on
  /// all.
  MessageExchange(const ChannelSetup& setup, Transport transport, const FieldShape& shape,
                  Routes& routes);

  /// Calls `fill(buffer)`, and fences.
  template <class Fill>
  void pack(const ExecutionSpace& space, Fill fill) const {
    if (!has_messages_) return;
    channel_->before_pack();
    fill(channel_->send_buffer());
    space.fence(fence_label_);
  }
  /// Only datatypes use `field`.
  void send(double* field) const;
  void wait() const;
  /// Calls `empty(buffer)`.
  template <class Empty>
  void unpack(const ExecutionSpace& space, Empty empty) const {
    if (!has_messages_) return;
    empty(channel_->receive_buffer());
    channel_->after_unpack(space);
  }

  [[nodiscard]] Transport transport() const { return channel_->transport(); }
  [[nodiscard]] std::int64_t device_bytes() const { return channel_->device_bytes(); }

 private:
  bool has_messages_;
  std::unique_ptr<Channel> channel_;
  std::string fence_label_ = "halobench::halo::before_send";
};

}  // namespace halobench::detail
