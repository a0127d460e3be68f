#include <algorithm>
#include <exception>
#include <filesystem>
#include <string>

#include "halobench/messages/detail/channel.hpp"
#include "halobench/messages/detail/requests.hpp"

namespace halobench::detail {
namespace {

// Messages of no length say that a buffer is packed, or has been read.
constexpr int packed_tag = 32'000;
constexpr int read_tag = 32'001;
constexpr std::int64_t value_bytes = sizeof(double);
constexpr std::int64_t line_bytes = 64;

/// The ranks of a communicator that share memory with this one.
class Node {
 public:
  explicit Node(MPI_Comm comm) {
    MPI_Comm_split_type(comm, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &comm_);
    int rank = 0;
    int size = 0;
    MPI_Comm_rank(comm, &rank);
    MPI_Comm_size(comm_, &size);
    members_.resize(size);
    MPI_Allgather(&rank, 1, MPI_INT, members_.data(), 1, MPI_INT, comm_);
  }
  ~Node() { MPI_Comm_free(&comm_); }
  Node(const Node&) = delete;
  Node& operator=(const Node&) = delete;

  [[nodiscard]] MPI_Comm comm() const { return comm_; }
  [[nodiscard]] bool has(int rank) const { return std::ranges::binary_search(members_, rank); }
  [[nodiscard]] std::int64_t sum(std::int64_t value) const {
    MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_INT64_T, MPI_SUM, comm_);
    return value;
  }

 private:
  MPI_Comm comm_ = MPI_COMM_NULL;
  std::vector<int> members_;
};

/// MPI backs a window with a file here, which containers keep small. Past it, a rank would crash.
bool has_room_for(std::int64_t bytes) {
  std::error_code error;
  const auto space = std::filesystem::space("/dev/shm", error);
  return !error && static_cast<std::uintmax_t>(bytes) <= space.available / 2;
}

/// One array for a whole node, of which each rank has a part.
class Window {
 public:
  Window(const Node& node, std::int64_t size) {
    double* own = nullptr;
    const std::int64_t lines = size * value_bytes / line_bytes + 2;
    MPI_Win_allocate_shared(lines * line_bytes, 1, MPI_INFO_NULL, node.comm(), &own, &window_);
    MPI_Aint first_bytes = 0;
    int unit = 0;
    MPI_Win_shared_query(window_, 0, &first_bytes, &unit, static_cast<void*>(&values_));
    MPI_Win_lock_all(MPI_MODE_NOCHECK, window_);
    own += -reinterpret_cast<std::uintptr_t>(own) % line_bytes / value_bytes;
    std::fill_n(own, size, 0.0);
    own_offset_ = own - values_;
  }
  /// Freeing waits for every rank, which an error on this one alone would turn into a hang.
  ~Window() {
    MPI_Win_unlock_all(window_);
    if (std::uncaught_exceptions() == 0) MPI_Win_free(&window_);
  }
  Window(const Window&) = delete;
  Window& operator=(const Window&) = delete;

  [[nodiscard]] double* values() const { return values_; }
  [[nodiscard]] std::int64_t own_offset() const { return own_offset_; }
  /// Orders loads and stores against the messages before and after.
  void sync() const { MPI_Win_sync(window_); }

 private:
  MPI_Win window_ = MPI_WIN_NULL;
  double* values_ = nullptr;
  std::int64_t own_offset_ = 0;
};

/// Every buffer lies in the node's window. What a rank of the node sends is not moved at all.
class SharedChannel final : public Channel {
 public:
  SharedChannel(const ChannelSetup& setup, const Node& node, std::int64_t size, Mail<>& mail)
      : size_(size),
        window_(node, size),
        reading_(setup.comm, mail.sends.size() + mail.receives.size()),
        requests_(setup.comm, mail.sends.size() + mail.receives.size()) {
    std::int64_t free_offset = window_.own_offset() + buffer_size(mail.sends);
    Mail<> remote;
    for (Message& message : mail.sends) {
      message.offset += window_.own_offset();
      (node.has(message.peer) ? readers_ : remote.sends).push_back(message);
    }
    for (Message& message : mail.receives) {
      if (node.has(message.peer)) continue;
      message.offset = std::exchange(free_offset, free_offset + message.size);
      remote.receives.push_back(message);
    }
    learn_offsets(setup.comm, node, mail.receives);
    posted_ = {cut_into_pieces(remote.sends, setup.max_message_bytes),
               cut_into_pieces(remote.receives, setup.max_message_bytes)};
    for (const Message& message : readers_) {
      posted_.sends.push_back({message.peer, 0, 0, packed_tag});
      receipts_.receives.push_back({message.peer, 0, 0, read_tag});
    }
    for (const Message& message : mail.receives) {
      if (!node.has(message.peer)) continue;
      posted_.receives.push_back({message.peer, 0, 0, packed_tag});
      receipts_.sends.push_back({message.peer, 0, 0, read_tag});
    }
  }

  [[nodiscard]] Transport transport() const override { return Transport::shared; }
  [[nodiscard]] double* send_buffer() const override { return window_.values(); }
  [[nodiscard]] double* receive_buffer() const override { return window_.values(); }
  [[nodiscard]] std::int64_t device_bytes() const override { return size_ * value_bytes; }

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
  void post(Requests& requests, const Mail<>& mail) const {
    window_.sync();
    requests.receive(window_.values(), mail.receives);
    requests.send(window_.values(), mail.sends);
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
  Mail<> posted_;
  Mail<> receipts_;
  Requests reading_;
  Requests requests_;
  std::string fence_label_ = "halobench::messages::before_receipt";
};

}  // namespace

std::unique_ptr<Channel> make_shared_channel(const ChannelSetup& setup, Mail<>& mail) {
  const Node node(setup.comm);
  std::int64_t size = buffer_size(mail.sends);
  std::int64_t shared = 0;
  for (const Message& message : mail.receives)
    (node.has(message.peer) ? shared : size) += message.size;
  if (node.sum(shared) == 0 || node.sum(has_room_for(node.sum(size) * value_bytes) ? 0 : 1) > 0) {
    return make_direct_channel(setup, mail);
  }
  return std::make_unique<SharedChannel>(setup, node, size, mail);
}

}  // namespace halobench::detail
