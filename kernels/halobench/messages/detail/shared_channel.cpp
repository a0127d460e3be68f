#include <string>
#include <utility>

#include "halobench/messages/detail/channel.hpp"
#include "halobench/messages/detail/requests.hpp"
#include "halobench/messages/detail/window.hpp"

namespace halobench::detail {
namespace {

/// All buffers lie in the node's window. A rank unpacks straight from the send buffers of its node.
class SharedChannel final : public Channel {
 public:
  SharedChannel(const ChannelSetup& setup, const Node& node, std::int64_t size,
                MessageLists<>& lists)
      : size_(size),
        window_(node, size),
        reading_(setup.comm, lists.sends.size() + lists.receives.size()),
        requests_(setup.comm, lists.sends.size() + lists.receives.size()) {
    std::int64_t free_offset = window_.own_offset() + buffer_size(lists.sends);
    MessageLists<> remote;
    for (Message& message : lists.sends) {
      message.offset += window_.own_offset();
      (node.has(message.peer) ? readers_ : remote.sends).push_back(message);
    }
    for (Message& message : lists.receives) {
      if (node.has(message.peer)) continue;
      message.offset = std::exchange(free_offset, free_offset + message.size);
      remote.receives.push_back(message);
    }
    learn_offsets(setup.comm, node, lists.receives);
    posted_ = {cut_into_pieces(remote.sends, setup.max_message_bytes),
               cut_into_pieces(remote.receives, setup.max_message_bytes)};
    for (const Message& message : readers_) {
      posted_.sends.push_back({message.peer, 0, 0, ready_tag});
      receipts_.receives.push_back({message.peer, 0, 0, done_tag});
    }
    for (const Message& message : lists.receives) {
      if (!node.has(message.peer)) continue;
      posted_.receives.push_back({message.peer, 0, 0, ready_tag});
      receipts_.sends.push_back({message.peer, 0, 0, done_tag});
    }
  }

  [[nodiscard]] Transport transport() const override { return Transport::shared; }
  [[nodiscard]] double* send_buffer() const override { return window_.values(); }
  [[nodiscard]] double* receive_buffer() const override { return window_.values(); }
  [[nodiscard]] std::int64_t device_bytes() const override {
    return size_ * std::int64_t{sizeof(double)};
  }

  void before_pack() override {
    reading_.wait();
    window_.sync();
  }
  void send(double* /*field*/) override { post(requests_, posted_); }
  void wait() override {
    requests_.wait();
    window_.sync();
  }
  void after_unpack(const ExecutionSpace& space) override {
    space.fence(fence_label_);
    post(reading_, receipts_);
  }

 private:
  void post(Requests& requests, const MessageLists<>& lists) const {
    window_.sync();
    requests.receive(window_.values(), lists.receives);
    requests.send(window_.values(), lists.sends);
  }

  /// Points each message from this node at its place in the sender's buffer.
  void learn_offsets(MPI_Comm comm, const Node& node, std::vector<Message>& receives) const {
    std::vector<MPI_Request> requests;
    for (Message& message : receives) {
      if (!node.has(message.peer)) continue;
      MPI_Irecv(&message.offset, 1, MPI_INT64_T, message.peer, message.tag, comm,
                &requests.emplace_back());
    }
    for (const Message& message : readers_) {
      MPI_Isend(&message.offset, 1, MPI_INT64_T, message.peer, message.tag, comm,
                &requests.emplace_back());
    }
    MPI_Waitall(static_cast<int>(requests.size()), requests.data(), MPI_STATUSES_IGNORE);
  }

  std::int64_t size_;
  Window window_;
  std::vector<Message> readers_;
  MessageLists<> posted_;
  MessageLists<> receipts_;
  Requests reading_;
  Requests requests_;
  std::string fence_label_ = "halobench::messages::before_receipt";
};

}  // namespace

std::unique_ptr<Channel> make_shared_channel(const ChannelSetup& setup, MessageLists<>& lists) {
  const Node node(setup.comm);
  std::int64_t size = buffer_size(lists.sends);
  std::int64_t shared = 0;
  for (const Message& message : lists.receives)
    (node.has(message.peer) ? shared : size) += message.size;
  if (node.sum(shared) == 0 || !node.has_room_for(size)) {
    return make_direct_channel(setup, lists);
  }
  return std::make_unique<SharedChannel>(setup, node, size, lists);
}

}  // namespace halobench::detail
