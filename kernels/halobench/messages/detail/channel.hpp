#pragma once

#include <mpi.h>

#include <cstdint>
#include <memory>

#include "halobench/messages/detail/message.hpp"
#include "halobench/messages/transport_support.hpp"
#include "halobench/platform/spaces.hpp"
#include "halobench/platform/tuning.hpp"

namespace halobench::detail {

inline constexpr int default_max_message_bytes = 1 << 30;

/// Carries the same messages on every call: before_pack, (pack and fence), send, wait, (unpack),
/// after_unpack. It waits for messages still under way when it goes.
class Channel {
 public:
  virtual ~Channel() = default;

  [[nodiscard]] virtual Transport transport() const = 0;
  [[nodiscard]] virtual double* send_buffer() const { return nullptr; }
  [[nodiscard]] virtual double* receive_buffer() const { return nullptr; }
  [[nodiscard]] virtual std::int64_t device_bytes() const { return 0; }

  /// Returns once the send buffer may be written.
  virtual void before_pack() {}
  /// The packing, and the last call's unpacking, must be complete. Only datatypes use `field`.
  virtual void send(double* field) = 0;
  /// Returns once the device holds all that was sent to it.
  virtual void wait() = 0;
  virtual void after_unpack(const ExecutionSpace& /*space*/) {}
};

/// `comm` must outlive a channel, and carry no other point-to-point messages.
struct ChannelSetup {
  const ExecutionSpace& space;
  MPI_Comm comm;
  int max_message_bytes = default_max_message_bytes;
  int stage_bytes = HaloTuning{}.stage_bytes;
};

std::unique_ptr<Channel> make_direct_channel(const ChannelSetup& setup,
                                             const MessageLists<>& lists);
std::unique_ptr<Channel> make_staged_channel(const ChannelSetup& setup,
                                             const MessageLists<>& lists);
std::unique_ptr<Channel> make_datatype_channel(const ChannelSetup& setup,
                                               const MessageLists<StridedMessage>& lists);

/// Moves the messages to where its buffers have them. A direct channel instead, if this node has
/// nothing to share or no room for it. Making and destroying it are collective.
std::unique_ptr<Channel> make_shared_channel(const ChannelSetup& setup, MessageLists<>& lists);

}  // namespace halobench::detail
