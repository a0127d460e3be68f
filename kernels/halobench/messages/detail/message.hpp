#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

namespace halobench::detail {

/// A range of bytes in a buffer. Those with one peer match in the order listed.
struct Message {
  int peer = 0;
  std::int64_t offset = 0;
  std::int64_t size = 0;
};

/// Values of a field, in rows and planes. The offset and the strides count values.
struct StridedBlock {
  std::int64_t offset = 0;
  std::array<int, 3> extent{};
  std::array<std::int64_t, 3> strides{};
  /// One that is left out still counts where a long message is cut into pieces.
  bool is_left_out = false;
};

/// Both ends must list blocks of the same extents.
struct StridedMessage {
  int peer = 0;
  std::vector<StridedBlock> blocks;
};

/// All that one rank exchanges in a call.
template <class Item = Message>
struct MessageLists {
  std::vector<Item> sends;
  std::vector<Item> receives;

  std::vector<Item>& of(bool is_sent) { return is_sent ? sends : receives; }
  [[nodiscard]] const std::vector<Item>& of(bool is_sent) const {
    return is_sent ? sends : receives;
  }
};

/// Bytes of a buffer that holds `messages`.
inline std::int64_t buffer_size(const std::vector<Message>& messages) {
  std::int64_t size = 0;
  for (const Message& message : messages) size = std::max(size, message.offset + message.size);
  return size;
}

/// The part of a message that one MPI call carries.
struct MessagePiece {
  int message;
  int peer;
  std::int64_t offset;  ///< in the buffer
  std::int64_t start;   ///< in the message
  int size;
};

/// An empty message is one empty piece.
inline std::vector<MessagePiece> cut_into_pieces(const std::vector<Message>& messages,
                                                 int max_bytes) {
  const std::int64_t max_size = max_bytes - max_bytes % int{sizeof(double)};
  std::vector<MessagePiece> pieces;
  for (int number = 0; number < std::ssize(messages); ++number) {
    const auto& [peer, offset, size] = messages[number];
    for (std::int64_t done = 0; done == 0 || done < size; done += max_size) {
      pieces.push_back(
          {number, peer, offset + done, done, static_cast<int>(std::min(max_size, size - done))});
    }
  }
  return pieces;
}

}  // namespace halobench::detail
