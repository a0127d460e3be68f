#pragma once

#include <mpi.h>

#include <vector>

#include "halobench/messages/detail/message.hpp"

namespace halobench::detail {

/// Strided messages as pieces of up to `max_bytes`, each with a committed MPI datatype. A piece's
/// size is that which it has when no block is left out.
class Datatypes {
 public:
  Datatypes(const MessageLists<StridedMessage>& lists, int bytes_per_value, int max_bytes);
  ~Datatypes();
  Datatypes(const Datatypes&) = delete;
  Datatypes& operator=(const Datatypes&) = delete;

  MessageLists<MessagePiece> pieces;
  MessageLists<MPI_Datatype> types;
  int value_bytes;
  MPI_Datatype value_type;

 private:
  void add(const std::vector<StridedMessage>& messages, int max_size,
           std::vector<MessagePiece>& to_pieces, std::vector<MPI_Datatype>& to_types) const;
  [[nodiscard]] MPI_Datatype type_of(const StridedBlock& block) const;
  [[nodiscard]] MPI_Datatype type_of(const std::vector<StridedBlock>& blocks) const;
};

}  // namespace halobench::detail
