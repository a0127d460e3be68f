#include <string>
#include <utility>

#include "halobench/messages/detail/channel.hpp"
#include "halobench/messages/detail/window.hpp"

namespace halobench::detail {
namespace {

/// Within the node, an empty message says that the values are in the window.
std::vector<MessagePiece> pieces_of(std::vector<Message> messages, const Node& node,
                                    int max_bytes) {
  for (Message& message : messages) {
    if (node.has(message.peer)) message.size = 0;
  }
  return cut_into_pieces(messages, max_bytes);
}

std::vector<int> peers_within(const Node& node, const std::vector<Message>& messages) {
  std::vector<int> peers;
  for (const Message& message : messages) {
    if (node.has(message.peer)) peers.push_back(message.peer);
  }
  return peers;
}

/// All buffers lie in the node's window. A rank unpacks straight from the send buffers of its node,
/// and then sends a receipt.
class SharedChannel final : public Channel {
 public:
  SharedChannel(const ChannelSetup& setup, const Node& node,
                const std::shared_ptr<const Window>& window, const MessageLists<>& lists)
      : Channel(setup.connection,
                {pieces_of(lists.sends, node, setup.max_message_bytes),
                 pieces_of(lists.receives, node, setup.max_message_bytes)},
                lists.receives.size()),
        window_(*window),
        readers_(peers_within(node, lists.sends)),
        writers_(peers_within(node, lists.receives)),
        receipts_(setup.connection, readers_.size()) {
    buffers = window;
  }

  [[nodiscard]] Transport transport() const override { return Transport::shared; }
  [[nodiscard]] std::byte* send_buffer() const override { return window_.data(); }
  [[nodiscard]] std::byte* receive_buffer() const override { return window_.data(); }
  [[nodiscard]] std::int64_t device_bytes() const override { return window_.own_size(); }

  bool can_pack() override {
    const bool are_read = receipts_.test();
    Window::sync();
    return are_read;
  }
  void after_unpack(const ExecutionSpace& space) override {
    space.fence(fence_label_);
    Window::sync();
    for (const int writer : writers_) sending.send_signal(writer, receipt_tag);
  }

 protected:
  void post(const Payload& payload) override {
    Window::sync();
    Channel::post(payload);
    for (const int reader : readers_) receipts_.receive_signal(reader, receipt_tag);
  }
  void before_reporting() override { Window::sync(); }

 private:
  const Window& window_;
  std::vector<int> readers_;
  std::vector<int> writers_;
  Requests receipts_;
  std::string fence_label_ = "halobench::messages::before_receipt";
};

/// Puts the sends, and the receives from other nodes, in this rank's part of the window. Points
/// each receive from this node at its place in the sender's part.
void place_messages(MPI_Comm comm, const Node& node, const Window& window, MessageLists<>& lists) {
  std::int64_t free_offset = window.own_offset() + buffer_size(lists.sends);
  std::vector<MPI_Request> requests;
  for (Message& message : lists.sends) {
    message.offset += window.own_offset();
    if (!node.has(message.peer)) continue;
    MPI_Isend(&message.offset, 1, MPI_INT64_T, message.peer, 0, comm, &requests.emplace_back());
  }
  for (Message& message : lists.receives) {
    if (node.has(message.peer)) {
      MPI_Irecv(&message.offset, 1, MPI_INT64_T, message.peer, 0, comm, &requests.emplace_back());
    } else {
      message.offset = std::exchange(free_offset, free_offset + message.size);
    }
  }
  MPI_Waitall(static_cast<int>(requests.size()), requests.data(), MPI_STATUSES_IGNORE);
}

}  // namespace

std::unique_ptr<Channel> make_shared_channel(const ChannelSetup& setup, MessageLists<>& lists) {
  const Node node(setup.connection.comm());
  std::int64_t size = buffer_size(lists.sends);
  std::int64_t shared = 0;
  for (const Message& message : lists.receives)
    (node.has(message.peer) ? shared : size) += message.size;
  const auto window = node.sum(shared) == 0 ? nullptr : Window::try_to_make(node, size);
  if (!window) return make_direct_channel(setup, lists);
  place_messages(setup.connection.comm(), node, *window, lists);
  return std::make_unique<SharedChannel>(setup, node, window, lists);
}

}  // namespace halobench::detail
