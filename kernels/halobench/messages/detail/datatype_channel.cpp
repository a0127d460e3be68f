#include <utility>

#include "halobench/messages/detail/channel.hpp"
#include "halobench/messages/detail/datatypes.hpp"

namespace halobench::detail {
namespace {

class DatatypeChannel final : public Channel {
 public:
  DatatypeChannel(const ChannelSetup& setup, std::shared_ptr<const Datatypes> types)
      : Channel(setup.connection, types->pieces), types_(std::move(types)) {}

  [[nodiscard]] Transport transport() const override { return Transport::datatype; }

 protected:
  void post(const Payload& payload) override {
    if (payload.is_empty) {
      post_empty();
      return;
    }
    const Datatypes& used = payload.types != nullptr ? *payload.types : *types_;
    for (std::size_t at = 0; at < used.pieces.receives.size(); ++at) {
      const MessagePiece& piece = used.pieces.receives[at];
      receiving.receive(payload.field + piece.offset, 1, used.types.receives[at], piece.peer);
    }
    for (std::size_t at = 0; at < used.pieces.sends.size(); ++at) {
      const MessagePiece& piece = used.pieces.sends[at];
      sending.send(payload.field + piece.offset, 1, used.types.sends[at], piece.peer);
    }
  }

 private:
  /// With no field to receive into, the pieces need buffers.
  void post_empty() {
    const auto dropped = std::make_shared<std::vector<std::vector<std::byte>>>();
    buffers = dropped;
    for (const MessagePiece& piece : pieces.receives) {
      receiving.receive(dropped->emplace_back(piece.size).data(), piece.size / types_->value_bytes,
                        types_->value_type, piece.peer);
    }
    for (const MessagePiece& piece : pieces.sends)
      sending.send(nullptr, 0, types_->value_type, piece.peer);
  }

  std::shared_ptr<const Datatypes> types_;
};

}  // namespace

std::unique_ptr<Channel> make_datatype_channel(const ChannelSetup& setup,
                                               std::shared_ptr<const Datatypes> types) {
  return std::make_unique<DatatypeChannel>(setup, std::move(types));
}

}  // namespace halobench::detail
