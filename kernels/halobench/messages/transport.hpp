#pragma once

#include <array>
#include <cstdint>

namespace halobench {

/// How values travel between ranks. The result is the same with each.
enum class Transport : std::uint8_t {
  automatic,  ///< the quickest that is safe
  staged,     ///< through pinned host buffers, in pieces, so that copies overlap with messages
  direct,     ///< MPI gets the device buffers
  datatype,   ///< MPI gets the field itself, with derived datatypes
  shared,     ///< within a CPU node, a rank reads its neighbour's send buffer
  in_place,   ///< within a CPU node, a rank works on its neighbour's field; see `make_shared_field`
};

inline const char* to_string(Transport transport) {
  constexpr std::array names{"auto", "staged", "direct", "datatype", "shared", "in_place"};
  return names.at(static_cast<std::size_t>(transport));
}

}  // namespace halobench
