#pragma once

#include <Kokkos_Core.hpp>
#include <cstdint>

#include "halobench/grid/detail/dirty_flags.hpp"
#include "halobench/grid/detail/fixed_point.hpp"
#include "halobench/halo/detail/operands.hpp"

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

template <class T, class Points>
using Values = Kokkos::Array<T, Points::size>;

template <class T, class Points>
KOKKOS_FORCEINLINE_FUNCTION Values<T, Points> load(const Block<T>& block, const Points& points) {
  Values<T, Points> values;
  for (int n = 0; n < Points::size; ++n) values[n] = points.at(block, n);
  return values;
}

template <class T, class Points>
KOKKOS_FORCEINLINE_FUNCTION void accumulate(Values<T, Points>& sums, const Block<T>& block,
                                            const Points& points) {
  for (int n = 0; n < Points::size; ++n) sums[n] += points.at(block, n);
}

template <class T, class Points>
KOKKOS_FORCEINLINE_FUNCTION void store(const Values<T, Points>& values, const Block<T>& block,
                                       const Points& points) {
  for (int n = 0; n < Points::size; ++n) {
    if (points.is_real(n)) points.at(block, n) = values[n];
  }
}

struct Zero {
  static constexpr int operand_count = 1;

  template <class Operands, class Points>
  KOKKOS_FORCEINLINE_FUNCTION static void apply(const Operands& blocks, const Points& points) {
    store({}, blocks[0], points);
  }
};

struct Copy {
  static constexpr int operand_count = 2;

  template <class Operands, class Points>
  KOKKOS_FORCEINLINE_FUNCTION static void apply(const Operands& blocks, const Points& points) {
    const auto& target = blocks[1];
    const auto values = load(blocks[0], points);
    points.prepare_to_write(target);
    store(values, target, points);
  }
};

struct Add {
  static constexpr int operand_count = 2;

  template <class Operands, class Points>
  KOKKOS_FORCEINLINE_FUNCTION static void apply(const Operands& blocks, const Points& points) {
    const auto& target = blocks[1];
    auto sums = load(target, points);
    accumulate(sums, blocks[0], points);
    store(sums, target, points);
  }
};

struct AtomicAdd {
  static constexpr int operand_count = 2;

  template <class Operands, class Points>
  KOKKOS_FORCEINLINE_FUNCTION static void apply(const Operands& blocks, const Points& points) {
    const auto& target = blocks[1];
    const auto values = load(blocks[0], points);
    for (int n = 0; n < Points::size; ++n) {
      if (points.is_real(n)) Kokkos::atomic_add(&points.at(target, n), values[n]);
    }
  }
};

/// With `MayAdd`, operands after the first may be `Role::added_to`.
template <bool MayAdd>
struct Gather {
  static constexpr int operand_count = 0;  // two or more

  template <class Operands, class Points>
  KOKKOS_FORCEINLINE_FUNCTION static void apply(const Operands& blocks, const Points& points) {
    auto sums = load(blocks[0], points);
    const auto add_term = [&](const auto& block) {
      if (!MayAdd || !block.is_added_to) accumulate(sums, block, points);
    };
    add_term(blocks[1]);
    HALOBENCH_GPU_PRAGMA(unroll 2)
    for (std::uint32_t copy = 2; copy < blocks.size(); ++copy) add_term(blocks[copy]);
    HALOBENCH_GPU_PRAGMA(unroll 1)
    for (std::uint32_t copy = 0; copy < blocks.size(); ++copy) {
      const auto& block = blocks[copy];
      if (block.is_written) store(sums, block, points);
      if (MayAdd && block.is_added_to) {
        auto total = sums;
        accumulate(total, block, points);
        store(total, block, points);
      }
    }
  }
};

/// The gather of a deposit's exact sums. It makes each target dirty that is not zero.
struct GatherExactly {
  FieldOrigin fields;

  template <class Operands, class Points>
  KOKKOS_FORCEINLINE_FUNCTION void apply(const Operands& blocks, const Points& points) const {
    Gather<false>::apply(blocks, points);
    for (std::uint32_t copy = 0; copy < blocks.size(); ++copy) {
      const auto& block = blocks[copy];
      for (int n = 0; block.is_written && n < Points::size; ++n) {
        if (!points.at(block, n).is_zero()) flags().set(offset_of(points.at(block, n)));
      }
    }
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION DirtyFlags flags() const {
    return {fields.dirty_flags};
  }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION std::int64_t offset_of(const FixedPoint& sum) const {
    return &sum - static_cast<const FixedPoint*>(fields.values);
  }
};

}  // namespace halobench::detail
