#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

namespace halobench::detail {

// The tags of the empty messages with which ranks that share memory wait for each other.
inline constexpr int ready_tag = 32'000;
inline constexpr int done_tag = 32'001;

/// A range of doubles in a buffer. Those with one peer and tag match in the order listed.
struct Message {
  int peer = 0;
  std::int64_t offset = 0;
  std::int64_t size = 0;
  int tag = 0;
};

/// Rows of doubles in a field, in planes.
struct StridedBlock {
  std::int64_t offset = 0;
  std::array<int, 3> extent{};
  std::int64_t row_stride = 0;
  std::int64_t plane_stride = 0;
};

/// Both ends must list blocks of the same extents.
struct StridedMessage {
  int peer = 0;
  std::vector<StridedBlock> blocks;
  int tag = 0;
};

/// All that one rank exchanges in a call.
template <class Item = Message>
struct MessageLists {
  std::vector<Item> sends;
  std::vector<Item> receives;
};

/// Doubles in a buffer that holds `messages`, which are in order.
inline std::int64_t buffer_size(const std::vector<Message>& messages) {
  return messages.empty() ? 0 : messages.back().offset + messages.back().size;
}

inline std::vector<Message> cut_into_pieces(const std::vector<Message>& messages, int max_bytes) {
  const std::int64_t max_size = max_bytes / std::int64_t{sizeof(double)};
  std::vector<Message> pieces;
  for (const auto& [peer, offset, size, tag] : messages) {
    for (std::int64_t done = 0; done < size; done += max_size) {
      pieces.push_back({peer, offset + done, std::min(max_size, size - done), tag});
    }
  }
  return pieces;
}

}  // namespace halobench::detail
