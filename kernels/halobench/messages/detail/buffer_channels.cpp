#include <algorithm>
#include <string>

#include "halobench/messages/detail/channel.hpp"
#include "halobench/messages/detail/requests.hpp"

namespace halobench::detail {
namespace {

/// Messages between a pair of device buffers.
class BufferChannel : public Channel {
 public:
  [[nodiscard]] double* send_buffer() const final { return outbox.data(); }
  [[nodiscard]] double* receive_buffer() const final { return inbox.data(); }
  [[nodiscard]] std::int64_t device_bytes() const final {
    return bytes_of(outbox) + bytes_of(inbox);
  }

 protected:
  BufferChannel(const ExecutionSpace& space, const MessageLists<>& lists, int piece_bytes)
      : sends(cut_into_pieces(lists.sends, piece_bytes)),
        receives(cut_into_pieces(lists.receives, piece_bytes)),
        outbox(allocate_zeros(space, "halobench::messages::send", buffer_size(sends))),
        inbox(allocate_zeros(space, "halobench::messages::receive", buffer_size(receives))) {}

  std::vector<Message> sends;
  std::vector<Message> receives;
  DeviceArray<double> outbox;
  DeviceArray<double> inbox;
};

class DirectChannel final : public BufferChannel {
 public:
  DirectChannel(const ChannelSetup& setup, const MessageLists<>& lists)
      : BufferChannel(setup.space, lists, setup.max_message_bytes),
        requests_(setup.comm, sends.size() + receives.size()) {}

  [[nodiscard]] Transport transport() const override { return Transport::direct; }
  void send(double* /*field*/) override {
    requests_.receive(inbox.data(), receives);
    requests_.send(outbox.data(), sends);
  }
  void wait() override { requests_.wait(); }

 private:
  Requests requests_;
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
      : BufferChannel(setup.space, lists, std::min(setup.max_message_bytes, setup.stage_bytes)),
        stage_bytes_(setup.stage_bytes),
        host_outbox_("halobench::messages::staged_send", outbox.size()),
        host_inbox_("halobench::messages::staged_receive", inbox.size()),
        down_(side_stream(setup.space)),
        up_(side_stream(setup.space)),
        sending_(setup.comm, sends.size()),
        receiving_(setup.comm, receives.size()) {}

  [[nodiscard]] Transport transport() const override { return Transport::staged; }

  void send(double* /*field*/) override {
    receiving_.receive(host_inbox_.data(), receives);
    for (auto first = sends.begin(); first != sends.end();) {
      const auto last = std::find_if(first + 1, sends.end(), [&](const Message& piece) {
        return (piece.offset + piece.size - first->offset) * sizeof(double) > stage_bytes_;
      });
      copy(down_, host_outbox_, outbox, first->offset, last[-1].offset + last[-1].size);
      down_.fence(fence_label_);
      sending_.send(host_outbox_.data(), {first, last});
      upload_arrivals(false);
      first = last;
    }
  }

  void wait() override {
    while (upload_arrivals(true)) {
    }
    receiving_.wait();
    sending_.wait();
    up_.fence(fence_label_);
  }

 private:
  using Pinned = Kokkos::View<double*, Kokkos::SharedHostPinnedSpace>;

  template <class To, class From>
  static void copy(const ExecutionSpace& stream, const To& to, const From& from, std::int64_t begin,
                   std::int64_t end) {
    Kokkos::deep_copy(stream, To(to.data() + begin, end - begin),
                      From(from.data() + begin, end - begin));
  }

  /// Returns whether any piece had arrived.
  bool upload_arrivals(bool block) {
    const auto arrivals = receiving_.take_completed(block);
    for (const int at : arrivals) {
      const Message& piece = receives[at];
      copy(up_, inbox, host_inbox_, piece.offset, piece.offset + piece.size);
    }
    return !arrivals.empty();
  }

  std::size_t stage_bytes_;
  Pinned host_outbox_;
  Pinned host_inbox_;
  ExecutionSpace down_;
  ExecutionSpace up_;
  Requests sending_;
  Requests receiving_;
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
