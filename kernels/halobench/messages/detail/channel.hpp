#pragma once

#include <mpi.h>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "halobench/messages/detail/message.hpp"
#include "halobench/messages/detail/requests.hpp"
#include "halobench/messages/transport_support.hpp"
#include "halobench/platform/spaces.hpp"
#include "halobench/platform/tuning.hpp"

namespace halobench::detail {

inline constexpr int default_max_message_bytes = 1 << 30;

class Datatypes;

/// What the messages of one call hold. It must stay valid until they are complete.
struct Payload {
  /// The bytes at the front of each send that are in use; without them, all.
  std::span<const std::int64_t> sent_bytes{};
  /// For datatypes alone: the address that their blocks count from, and other types than the
  /// channel's own.
  std::byte* field = nullptr;
  const Datatypes* types = nullptr;
  /// The messages are sent empty, and what arrives is dropped.
  bool is_empty = false;

  [[nodiscard]] int bytes_of(const MessagePiece& piece) const {
    if (is_empty) return 0;
    if (sent_bytes.empty()) return piece.size;
    return static_cast<int>(
        std::clamp<std::int64_t>(sent_bytes[piece.message] - piece.start, 0, piece.size));
  }
};

/// Carries the same messages on every call: can_pack, (pack and fence), send, poll, (unpack),
/// after_unpack. No step waits for another rank.
class Channel {
 public:
  virtual ~Channel() = default;
  Channel(const Channel&) = delete;
  Channel& operator=(const Channel&) = delete;

  [[nodiscard]] virtual Transport transport() const = 0;
  [[nodiscard]] virtual std::byte* send_buffer() const { return nullptr; }
  [[nodiscard]] virtual std::byte* receive_buffer() const { return nullptr; }
  [[nodiscard]] virtual std::int64_t device_bytes() const { return 0; }

  /// Whether the send buffer may be written.
  virtual bool can_pack() { return true; }
  /// The packing, and the last call's unpacking, must be complete.
  void send(const Payload& payload);
  /// Returns whether all messages have arrived.
  bool poll();
  /// Whether, at the last poll, the device held all of this receive.
  [[nodiscard]] bool has_arrived(int message) const { return missing_pieces_[message] == 0; }
  virtual void after_unpack(const ExecutionSpace& /*space*/) {}
  /// Whether the sends are complete, and so the call.
  bool has_sent() { return sending.test(); }

 protected:
  /// `signals` is how many more sends than pieces a call makes.
  Channel(Connection& connection, MessageLists<MessagePiece> all, std::size_t signals = 0);

  /// Posts a receive and a send for each piece, in order.
  virtual void post(const Payload& payload);
  /// Told of the pieces that a poll found.
  virtual void deliver(std::span<const int> /*arrivals*/) {}
  /// Called when a poll has found the last piece of a message. It must make the pieces readable.
  virtual void before_reporting() {}

  /// Memory that MPI uses, which goes only after the requests.
  std::shared_ptr<const void> buffers;
  MessageLists<MessagePiece> pieces;
  Requests sending;
  Requests receiving;

 private:
  std::vector<int> missing_pieces_;  ///< of each receive
};

/// `connection` must outlive a channel. Channels that share one must take turns.
struct ChannelSetup {
  const ExecutionSpace& space;
  Connection& connection;
  int max_message_bytes = default_max_message_bytes;
  int stage_bytes = HaloTuning{}.stage_bytes;
};

std::unique_ptr<Channel> make_direct_channel(const ChannelSetup& setup,
                                             const MessageLists<>& lists);
std::unique_ptr<Channel> make_staged_channel(const ChannelSetup& setup,
                                             const MessageLists<>& lists);
std::unique_ptr<Channel> make_datatype_channel(const ChannelSetup& setup,
                                               std::shared_ptr<const Datatypes> types);

/// Moves the messages to where its buffers have them. A direct channel instead, if this node has
/// nothing to share or no room for it. Collective.
std::unique_ptr<Channel> make_shared_channel(const ChannelSetup& setup, MessageLists<>& lists);

}  // namespace halobench::detail
