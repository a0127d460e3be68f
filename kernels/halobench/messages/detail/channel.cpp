#include "halobench/messages/detail/channel.hpp"

#include <utility>

namespace halobench::detail {

Channel::Channel(Connection& connection, MessageLists<MessagePiece> all, std::size_t signals)
    : pieces(std::move(all)),
      sending(connection, pieces.sends.size() + signals),
      receiving(connection, pieces.receives.size()),
      missing_pieces_(pieces.receives.empty() ? 0 : pieces.receives.back().message + 1) {}

void Channel::send(const Payload& payload) {
  for (const MessagePiece& piece : pieces.receives) ++missing_pieces_[piece.message];
  post(payload);
}

// A receive has room for the whole piece, so that a peer which sends more than expected gives our
// error and not MPI's.
void Channel::post(const Payload& payload) {
  for (const MessagePiece& piece : pieces.receives)
    receiving.receive(receive_buffer() + piece.offset, piece.size, MPI_BYTE, piece.peer);
  for (const MessagePiece& piece : pieces.sends)
    sending.send(send_buffer() + piece.offset, payload.bytes_of(piece), MPI_BYTE, piece.peer);
}

bool Channel::poll() {
  const std::span<const int> arrivals = receiving.take_completed();
  deliver(arrivals);
  bool has_news = false;
  for (const int at : arrivals) has_news |= --missing_pieces_[pieces.receives[at].message] == 0;
  if (has_news) before_reporting();
  return receiving.is_complete();
}

}  // namespace halobench::detail
