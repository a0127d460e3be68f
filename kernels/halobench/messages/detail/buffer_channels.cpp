#include <algorithm>
#include <string>

#include "halobench/messages/detail/channel.hpp"

namespace halobench::detail {
namespace {

/// Messages between a pair of device buffers.
class BufferChannel : public Channel {
 public:
  [[nodiscard]] std::byte* send_buffer() const final { return outbox.data(); }
  [[nodiscard]] std::byte* receive_buffer() const final { return inbox.data(); }
  [[nodiscard]] std::int64_t device_bytes() const final {
    return bytes_of(outbox) + bytes_of(inbox);
  }

 protected:
  BufferChannel(const ChannelSetup& setup, const MessageLists<>& lists, int piece_bytes)
      : Channel(setup.connection, {cut_into_pieces(lists.sends, piece_bytes),
                                   cut_into_pieces(lists.receives, piece_bytes)}),
        outbox(allocate_zeros<std::byte>(setup.space, "halobench::messages::send",
                                         buffer_size(lists.sends))),
        inbox(allocate_zeros<std::byte>(setup.space, "halobench::messages::receive",
                                        buffer_size(lists.receives))) {}

  DeviceArray<std::byte> outbox;
  DeviceArray<std::byte> inbox;
};

class DirectChannel final : public BufferChannel {
 public:
  DirectChannel(const ChannelSetup& setup, const MessageLists<>& lists)
      : BufferChannel(setup, lists, setup.max_message_bytes) {
    buffers = std::make_shared<std::array<DeviceArray<std::byte>, 2>>(std::array{outbox, inbox});
  }

  [[nodiscard]] Transport transport() const override { return Transport::direct; }
};

/// On a GPU, a stream whose copies overlap with the kernels and copies of others.
ExecutionSpace side_stream(const ExecutionSpace& space) {
  if constexpr (on_gpu) {
    return Kokkos::Experimental::partition_space(space, std::vector{1}).front();
  } else {
    return space;
  }
}

/// Each stage is sent while the next is copied to the host; each piece goes up as it arrives.
class StagedChannel final : public BufferChannel {
 public:
  StagedChannel(const ChannelSetup& setup, const MessageLists<>& lists)
      : BufferChannel(setup, lists, std::min(setup.max_message_bytes, setup.stage_bytes)),
        stage_bytes_(setup.stage_bytes),
        host_outbox_("halobench::messages::staged_send", outbox.size()),
        host_inbox_("halobench::messages::staged_receive", inbox.size()),
        down_(side_stream(setup.space)),
        up_(side_stream(setup.space)) {
    buffers = std::make_shared<std::array<Pinned, 2>>(std::array{host_outbox_, host_inbox_});
  }

  [[nodiscard]] Transport transport() const override { return Transport::staged; }

 protected:
  void post(const Payload& payload) override {
    for (const MessagePiece& piece : pieces.receives)
      receiving.receive(host_inbox_.data() + piece.offset, piece.size, MPI_BYTE, piece.peer);
    for (auto first = pieces.sends.begin(); first != pieces.sends.end();) {
      const auto last = std::find_if(first + 1, pieces.sends.end(), [&](const MessagePiece& piece) {
        return piece.offset + piece.size - first->offset > stage_bytes_;
      });
      copy(down_, host_outbox_, outbox, first->offset,
           last[-1].offset + payload.bytes_of(last[-1]) - first->offset);
      down_.fence(fence_label_);
      for (; first != last; ++first) {
        sending.send(host_outbox_.data() + first->offset, payload.bytes_of(*first), MPI_BYTE,
                     first->peer);
      }
      poll();
    }
  }

  void deliver(std::span<const int> arrivals) override {
    for (std::size_t at = 0; at < arrivals.size(); ++at)
      copy(up_, inbox, host_inbox_, pieces.receives[arrivals[at]].offset, receiving.bytes_of(at));
  }

  void before_reporting() override { up_.fence(fence_label_); }

 private:
  using Pinned = Kokkos::View<std::byte*, Kokkos::SharedHostPinnedSpace>;

  template <class To, class From>
  static void copy(const ExecutionSpace& stream, const To& to, const From& from,
                   std::int64_t offset, std::int64_t size) {
    Kokkos::deep_copy(stream, To(to.data() + offset, size), From(from.data() + offset, size));
  }

  std::int64_t stage_bytes_;
  Pinned host_outbox_;
  Pinned host_inbox_;
  ExecutionSpace down_;
  ExecutionSpace up_;
  std::string fence_label_ = "halobench::messages::staging";
};

}  // namespace

std::unique_ptr<Channel> make_direct_channel(const ChannelSetup& setup,
                                             const MessageLists<>& lists) {
  return std::make_unique<DirectChannel>(setup, lists);
}

std::unique_ptr<Channel> make_staged_channel(const ChannelSetup& setup,
                                             const MessageLists<>& lists) {
  return std::make_unique<StagedChannel>(setup, lists);
}

}  // namespace halobench::detail
