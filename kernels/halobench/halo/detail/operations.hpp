#pragma once

#include <Kokkos_Core.hpp>
#include <cstdint>

#include "halobench/halo/detail/regions.hpp"

// Limits unrolling. Without it, a GPU thread takes so many registers that too few threads run at
// once.
#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__)
#define HALOBENCH_GPU_PRAGMA(text) _Pragma(#text)
#else
#define HALOBENCH_GPU_PRAGMA(text)
#endif

// The arithmetic of every method, for every back end. An operation applies to
//   blocks: the operands of a region, with size() and operator[], and
//   points: a few of its points, with a constant size, at(block, n), is_real(n) and
//   prepare_to_write(block).
// Each loads all it needs before it stores, so the loads overlap and a CPU vectorizes them.
namespace halobench::detail {

/// One component of an operand.
struct Block {
  double* origin;
  std::uint32_t row_stride;
  std::uint32_t plane_stride;
  bool is_written;
};

/// What a launch reads and writes.
struct Arrays {
  double* field;
  double* buffer;
  const Operand* operands;
  const std::int64_t* component_strides;
  int ncomp;
};

/// The operands of one region, each looked up when it is asked for.
struct Blocks {
  const Arrays& arrays;
  std::uint32_t first;
  std::uint32_t count;
  int component;

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION std::uint32_t size() const { return count; }

  KOKKOS_FORCEINLINE_FUNCTION Block operator[](std::uint32_t number) const {
    const Operand operand = arrays.operands[first + number];
    const std::uint32_t low = operand.offset_low;
    double* const array = (low & Operand::in_buffer) != 0 ? arrays.buffer : arrays.field;
    const std::uint64_t bytes = std::uint64_t{operand.offset_high} << 32 | (low & ~Operand::flags);
    auto* origin = reinterpret_cast<double*>(reinterpret_cast<char*>(array) +
                                             static_cast<std::int64_t>(bytes));
    if (component > 0) origin += component * arrays.component_strides[first + number];
    return {origin, operand.row_stride, operand.plane_stride, (low & Operand::written) != 0};
  }
};

template <class Points>
using Values = Kokkos::Array<double, Points::size>;

template <class Points>
KOKKOS_FORCEINLINE_FUNCTION Values<Points> load(const Block& block, const Points& points) {
  Values<Points> values;
  for (int n = 0; n < Points::size; ++n) values[n] = points.at(block, n);
  return values;
}

template <class Points>
KOKKOS_FORCEINLINE_FUNCTION void accumulate(Values<Points>& sums, const Block& block,
                                            const Points& points) {
  for (int n = 0; n < Points::size; ++n) sums[n] += points.at(block, n);
}

template <class Points>
KOKKOS_FORCEINLINE_FUNCTION void store(const Values<Points>& values, const Block& block,
                                       const Points& points) {
  for (int n = 0; n < Points::size; ++n) {
    if (points.is_real(n)) points.at(block, n) = values[n];
  }
}

struct Zero {
  static constexpr int operand_count = 1;

  template <class Operands, class Points>
  KOKKOS_FORCEINLINE_FUNCTION static void apply(const Operands& blocks, const Points& points) {
    store(Values<Points>{}, blocks[0], points);
  }
};

struct Copy {
  static constexpr int operand_count = 2;

  template <class Operands, class Points>
  KOKKOS_FORCEINLINE_FUNCTION static void apply(const Operands& blocks, const Points& points) {
    const Block& target = blocks[1];
    const Values<Points> values = load(blocks[0], points);
    points.prepare_to_write(target);
    store(values, target, points);
  }
};

struct Add {
  static constexpr int operand_count = 2;

  template <class Operands, class Points>
  KOKKOS_FORCEINLINE_FUNCTION static void apply(const Operands& blocks, const Points& points) {
    const Block& target = blocks[1];
    Values<Points> sums = load(target, points);
    accumulate(sums, blocks[0], points);
    store(sums, target, points);
  }
};

struct AtomicAdd {
  static constexpr int operand_count = 2;

  template <class Operands, class Points>
  KOKKOS_FORCEINLINE_FUNCTION static void apply(const Operands& blocks, const Points& points) {
    const Block& target = blocks[1];
    const Values<Points> values = load(blocks[0], points);
    for (int n = 0; n < Points::size; ++n) {
      if (points.is_real(n)) Kokkos::atomic_add(&points.at(target, n), values[n]);
    }
  }
};

struct Gather {
  static constexpr int operand_count = 0;  // two or more

  template <class Operands, class Points>
  KOKKOS_FORCEINLINE_FUNCTION static void apply(const Operands& blocks, const Points& points) {
    Values<Points> sums = load(blocks[0], points);
    accumulate(sums, blocks[1], points);
    HALOBENCH_GPU_PRAGMA(unroll 2)
    for (std::uint32_t copy = 2; copy < blocks.size(); ++copy)
      accumulate(sums, blocks[copy], points);
    HALOBENCH_GPU_PRAGMA(unroll 1)
    for (std::uint32_t copy = 0; copy < blocks.size(); ++copy) {
      const Block& block = blocks[copy];
      if (block.is_written) store(sums, block, points);
    }
  }
};

}  // namespace halobench::detail
