#include <algorithm>

#include "halobench/messages/detail/channel.hpp"
#include "halobench/messages/detail/requests.hpp"

namespace halobench::detail {
namespace {

constexpr MPI_Aint value_bytes = sizeof(double);

std::int64_t volume(const StridedBlock& block) {
  return std::int64_t{block.extent[0]} * block.extent[1] * block.extent[2];
}

/// Appends `block` in parts of up to `max_size` values: whole planes, else whole rows, if they fit.
void split(const StridedBlock& block, int max_size, std::vector<StridedBlock>& parts) {
  const auto [columns, rows, planes] = block.extent;
  const int width = std::min(columns, max_size);
  const int height = std::min(rows, max_size / width);
  const int depth = std::min(planes, max_size / width / height);
  for (int k = 0; k < planes; k += depth) {
    for (int j = 0; j < rows; j += height) {
      for (int i = 0; i < columns; i += width) {
        parts.push_back({block.offset + i + j * block.row_stride + k * block.plane_stride,
                         {std::min(width, columns - i), std::min(height, rows - j),
                          std::min(depth, planes - k)},
                         block.row_stride,
                         block.plane_stride});
      }
    }
  }
}

/// Groups the blocks, with up to `max_size` values in each group. The cuts depend only on the
/// blocks' extents, so sender and receiver make the same ones.
std::vector<std::vector<StridedBlock>> cut(const std::vector<StridedBlock>& blocks, int max_size) {
  std::vector<StridedBlock> parts;
  for (const StridedBlock& block : blocks) split(block, max_size, parts);
  std::vector<std::vector<StridedBlock>> pieces;
  std::int64_t room = 0;
  for (const StridedBlock& part : parts) {
    if (volume(part) > room) {
      pieces.emplace_back();
      room = max_size;
    }
    pieces.back().push_back(part);
    room -= volume(part);
  }
  return pieces;
}

/// The simplest type that fits: GPU-aware MPIs have their fast paths for plain vectors.
MPI_Datatype type_of(const StridedBlock& block) {
  MPI_Datatype plane = MPI_DATATYPE_NULL;
  MPI_Type_vector(block.extent[1], block.extent[0], static_cast<int>(block.row_stride), MPI_DOUBLE,
                  &plane);
  if (block.extent[2] == 1) return plane;
  MPI_Datatype planes = MPI_DATATYPE_NULL;
  MPI_Type_create_hvector(block.extent[2], 1, block.plane_stride * value_bytes, plane, &planes);
  MPI_Type_free(&plane);
  return planes;
}

/// The type's displacements count from the first block.
MPI_Datatype type_of(const std::vector<StridedBlock>& blocks) {
  if (blocks.size() == 1) return type_of(blocks.front());
  std::vector<MPI_Datatype> parts;
  std::vector<MPI_Aint> places;
  for (const StridedBlock& block : blocks) {
    parts.push_back(type_of(block));
    places.push_back((block.offset - blocks.front().offset) * value_bytes);
  }
  const std::vector<int> one_each(blocks.size(), 1);
  MPI_Datatype whole = MPI_DATATYPE_NULL;
  MPI_Type_create_struct(static_cast<int>(parts.size()), one_each.data(), places.data(),
                         parts.data(), &whole);
  for (MPI_Datatype& part : parts) MPI_Type_free(&part);
  return whole;
}

/// Messages of one element each, and their committed types.
struct TypedPieces {
  TypedPieces(const std::vector<StridedMessage>& messages, int max_bytes) {
    for (const StridedMessage& message : messages) {
      for (const auto& blocks : cut(message.blocks, max_bytes / int{value_bytes})) {
        pieces.push_back({message.peer, blocks.front().offset, 1, message.tag});
        MPI_Type_commit(&types.emplace_back(type_of(blocks)));
      }
    }
  }
  ~TypedPieces() {
    for (MPI_Datatype& type : types) MPI_Type_free(&type);
  }
  TypedPieces(const TypedPieces&) = delete;
  TypedPieces& operator=(const TypedPieces&) = delete;

  std::vector<Message> pieces;
  std::vector<MPI_Datatype> types;
};

class DatatypeChannel final : public Channel {
 public:
  DatatypeChannel(const ChannelSetup& setup, const MessageLists<StridedMessage>& lists)
      : sent_(lists.sends, setup.max_message_bytes),
        received_(lists.receives, setup.max_message_bytes),
        requests_(setup.comm, sent_.pieces.size() + received_.pieces.size()) {}

  [[nodiscard]] Transport transport() const override { return Transport::datatype; }

  void send(double* field) override {
    for (std::size_t at = 0; at < received_.pieces.size(); ++at) {
      requests_.receive(field, {&received_.pieces[at], 1}, received_.types[at]);
    }
    for (std::size_t at = 0; at < sent_.pieces.size(); ++at) {
      requests_.send(field, {&sent_.pieces[at], 1}, sent_.types[at]);
    }
  }
  void wait() override { requests_.wait(); }

 private:
  TypedPieces sent_;
  TypedPieces received_;
  Requests requests_;
};

}  // namespace

std::unique_ptr<Channel> make_datatype_channel(const ChannelSetup& setup,
                                               const MessageLists<StridedMessage>& lists) {
  return std::make_unique<DatatypeChannel>(setup, lists);
}

}  // namespace halobench::detail
