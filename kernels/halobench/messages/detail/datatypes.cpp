#include "halobench/messages/detail/datatypes.hpp"

#include <algorithm>

namespace halobench::detail {
namespace {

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
        parts.push_back(
            {block.offset + i * block.strides[0] + j * block.strides[1] + k * block.strides[2],
             {std::min(width, columns - i), std::min(height, rows - j),
              std::min(depth, planes - k)},
             block.strides,
             block.is_left_out});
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

/// `count` of `type`, which it frees, at steps of `stride` bytes.
MPI_Datatype repeat(MPI_Datatype type, int count, MPI_Aint stride) {
  if (count == 1) return type;
  MPI_Datatype repeated = MPI_DATATYPE_NULL;
  MPI_Type_create_hvector(count, 1, stride, type, &repeated);
  MPI_Type_free(&type);
  return repeated;
}

}  // namespace

Datatypes::Datatypes(const MessageLists<StridedMessage>& lists, int bytes_per_value, int max_bytes)
    : value_bytes(bytes_per_value),
      value_type(bytes_per_value == sizeof(double) ? MPI_DOUBLE : MPI_FLOAT) {
  add(lists.sends, max_bytes / value_bytes, pieces.sends, types.sends);
  add(lists.receives, max_bytes / value_bytes, pieces.receives, types.receives);
}

Datatypes::~Datatypes() {
  for (MPI_Datatype& type : types.sends) MPI_Type_free(&type);
  for (MPI_Datatype& type : types.receives) MPI_Type_free(&type);
}

void Datatypes::add(const std::vector<StridedMessage>& messages, int max_size,
                    std::vector<MessagePiece>& to_pieces,
                    std::vector<MPI_Datatype>& to_types) const {
  for (int number = 0; number < std::ssize(messages); ++number) {
    for (std::vector<StridedBlock>& blocks : cut(messages[number].blocks, max_size)) {
      std::int64_t size = 0;
      for (const StridedBlock& block : blocks) size += volume(block) * value_bytes;
      std::erase_if(blocks, [](const StridedBlock& block) { return block.is_left_out; });
      const std::int64_t offset = blocks.empty() ? 0 : blocks.front().offset * value_bytes;
      to_pieces.push_back({number, messages[number].peer, offset, 0, static_cast<int>(size)});
      MPI_Type_commit(&to_types.emplace_back(type_of(blocks)));
    }
  }
}

// The simplest type that fits: GPU-aware MPIs have their fast paths for plain vectors.
MPI_Datatype Datatypes::type_of(const StridedBlock& block) const {
  const auto [columns, rows, planes] = block.extent;
  MPI_Datatype type = MPI_DATATYPE_NULL;
  if (block.strides[0] == 1) {
    MPI_Type_vector(rows, columns, static_cast<int>(block.strides[1]), value_type, &type);
  } else {
    MPI_Type_vector(columns, 1, static_cast<int>(block.strides[0]), value_type, &type);
    type = repeat(type, rows, block.strides[1] * value_bytes);
  }
  return repeat(type, planes, block.strides[2] * value_bytes);
}

// The type's displacements count from the first block.
MPI_Datatype Datatypes::type_of(const std::vector<StridedBlock>& blocks) const {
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

}  // namespace halobench::detail
