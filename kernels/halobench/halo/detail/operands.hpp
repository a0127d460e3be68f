#pragma once

#include <Kokkos_Core.hpp>
#include <cstdint>

#include "halobench/grid/field.hpp"
#include "halobench/halo/detail/regions.hpp"

// Operands as kernels read them, once a call has said where its fields are.
namespace halobench::detail {

/// One 16-byte load.
struct alignas(16) Operand {
  static constexpr std::uint32_t in_buffer = 1;  ///< else in a field
  static constexpr std::uint32_t written = 2 * static_cast<int>(Role::written);
  static constexpr std::uint32_t added_to = 2 * static_cast<int>(Role::added_to);
  static constexpr int flag_bits = 3;

  /// The first point's offset, which may be negative, above the flags.
  std::uint32_t offset_low;
  std::uint32_t offset_high;
  std::uint32_t row_stride;
  std::uint32_t plane_stride;
};

/// What an operand needs besides, if a call has several components or rows with gaps.
struct alignas(16) OperandStrides {
  std::int64_t component_stride;
  std::uint32_t column_stride;
  int components;
};

/// One component of an operand.
template <class T>
struct Block {
  using Value = T;

  T* origin;
  std::uint32_t column_stride;
  std::uint32_t row_stride;
  std::uint32_t plane_stride;
  bool is_written;
  bool is_added_to;
  bool is_in_buffer;
};

/// What a launch reads and writes.
struct Arrays {
  FieldOrigin fields;
  void* buffer;
  const Operand* operands;
  const OperandStrides* strides;  ///< may be null

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int components_of(std::uint32_t operand) const {
    return strides != nullptr ? strides[operand].components : 1;
  }
};

/// The operands of one region, each looked up when it is asked for.
template <class T, bool MayHaveStrides = true>
struct Blocks {
  const Arrays& arrays;
  std::uint32_t first;
  std::uint32_t count;
  int component;

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION std::uint32_t size() const { return count; }

  KOKKOS_FORCEINLINE_FUNCTION Block<T> operator[](std::uint32_t number) const {
    const Operand operand = arrays.operands[first + number];
    const std::uint32_t low = operand.offset_low;
    const bool is_in_buffer = (low & Operand::in_buffer) != 0;
    void* const array = is_in_buffer ? arrays.buffer : arrays.fields.values;
    // Without its flags, the word is a double's offset in bytes, and needs no shift.
    constexpr std::uint32_t flags = (1 << Operand::flag_bits) - 1;
    const auto word =
        static_cast<std::int64_t>(std::uint64_t{operand.offset_high} << 32 | (low & ~flags));
    constexpr std::int64_t value_bytes = sizeof(T);
    const std::int64_t bytes = value_bytes < 8 ? word >> 1 : word * (value_bytes / 8);
    Block<T> block{reinterpret_cast<T*>(static_cast<char*>(array) + bytes),
                   1,
                   operand.row_stride,
                   operand.plane_stride,
                   (low & Operand::written) != 0,
                   (low & Operand::added_to) != 0,
                   is_in_buffer};
    if (MayHaveStrides && arrays.strides != nullptr) {
      const OperandStrides strides = arrays.strides[first + number];
      block.origin += component * strides.component_stride;
      block.column_stride = strides.column_stride;
    }
    return block;
  }
};

}  // namespace halobench::detail
