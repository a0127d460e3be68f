#include <array>
#include <cstddef>

#include "halobench/halo/detail/pass.hpp"

namespace halobench::detail {
namespace {

/// `Width` neighbouring points, `i` along a row.
template <int Width>
struct Run {
  static constexpr int size = Width;

  std::ptrdiff_t i;

  [[nodiscard]] double& at(const Block& row, int n) const { return (row.origin + i)[n]; }
  static constexpr bool is_real(int /*n*/) { return true; }
  static constexpr void prepare_to_write(const Block& /*row*/) {}
};

/// The operands, each moved to start at one point.
template <class Operands>
struct Moved {
  const Operands& blocks;
  std::ptrdiff_t i, j, k;

  [[nodiscard]] std::uint32_t size() const { return blocks.size(); }
  Block operator[](std::uint32_t number) const {
    const Block& block = blocks[number];
    return {block.origin + i + j * block.row_stride + k * block.plane_stride, 0, 0,
            block.is_written};
  }
};

/// With `Count` known, the operands can live in registers. With 0, each is looked up as needed.
template <std::size_t Count, class Operands>
auto hold(const Operands& blocks) {
  if constexpr (Count == 0) {
    return blocks;
  } else {
    std::array<Block, Count> held;
    for (std::uint32_t number = 0; number < Count; ++number) held[number] = blocks[number];
    return held;
  }
}

template <class Op, class Operands>
void apply_to_wide_row(const Operands& row, int width) {
  std::ptrdiff_t i = 0;
  for (; i + 8 <= width; i += 8) Op::apply(row, Run<8>{i});
  if ((width & 4) != 0) Op::apply(row, Run<4>{i});
  if ((width & 2) != 0) Op::apply(row, Run<2>{width & ~3});
  if ((width & 1) != 0) Op::apply(row, Run<1>{width - 1});
}

/// A `Width` of 0 means that it is known only at run time.
template <class Op, std::size_t Count, int Width>
[[gnu::flatten, gnu::noinline]] void apply_to_rows(const Blocks& operands, const Tile tile) {
  // Not const: GCC would then keep these in memory, at three times the cost.
  auto blocks = hold<Count>(operands);
  for (std::ptrdiff_t k = tile.k; k < tile.k + tile.depth; ++k) {
    for (std::ptrdiff_t j = tile.j; j < tile.j + tile.height; ++j) {
      auto row = hold<Count>(Moved<decltype(blocks)>{blocks, tile.i, j, k});
      if constexpr (Width == 0) {
        apply_to_wide_row<Op>(row, tile.width);
      } else {
        Op::apply(row, Run<Width>{0});
      }
    }
  }
}

/// The usual ghost widths become constants, as a loop over two or three points costs more than
/// their copies.
template <class Op, std::size_t Count>
void choose_width(const Blocks& blocks, const Tile& tile) {
  switch (tile.width) {
    case 1:
      return apply_to_rows<Op, Count, 1>(blocks, tile);
    case 2:
      return apply_to_rows<Op, Count, 2>(blocks, tile);
    case 3:
      return apply_to_rows<Op, Count, 3>(blocks, tile);
    default:
      return apply_to_rows<Op, Count, 0>(blocks, tile);
  }
}

template <class Op>
void apply_to_tile(const Blocks& blocks, const Tile& tile) {
  if constexpr (Op::operand_count != 0) {
    choose_width<Op, Op::operand_count>(blocks, tile);
  } else {
    switch (blocks.size()) {  // faces, T-junctions, edges, corners
      case 2:
        return choose_width<Op, 2>(blocks, tile);
      case 3:
        return choose_width<Op, 3>(blocks, tile);
      case 4:
        return choose_width<Op, 4>(blocks, tile);
      case 8:
        return choose_width<Op, 8>(blocks, tile);
      default:
        return choose_width<Op, 0>(blocks, tile);
    }
  }
}

template <class Op>
void launch_row_kernel(const Launch& launch, const TileBatches& batches) {
  // Each thread takes one stretch of batches: neighbouring batches share cache lines.
  using Policy = Kokkos::RangePolicy<ExecutionSpace, Kokkos::IndexType<std::int64_t>>;
  const Arrays& arrays = launch.arrays;
  Kokkos::parallel_for(
      launch.label, Policy(launch.space, 0, batches.count), [&](std::int64_t batch) {
        for (int component = 0; component < arrays.ncomp; ++component) {
          for (std::int64_t at = batches.starts[batch]; at < batches.starts[batch + 1]; ++at) {
            const Tile& tile = batches.tiles[at];
            apply_to_tile<Op>({arrays, tile.first_operand, tile.operand_count, component}, tile);
          }
        }
      });
}

}  // namespace

void launch_rows(const Launch& launch, const TileBatches& batches) {
  if (launch.operation == Operation::zero) {
    launch_row_kernel<Zero>(launch, batches);
  } else if (launch.operation == Operation::copy) {
    launch_row_kernel<Copy>(launch, batches);
  } else if (launch.operation == Operation::gather) {
    launch_row_kernel<Gather>(launch, batches);
  } else {
    launch_row_kernel<Add>(launch, batches);
  }
}

}  // namespace halobench::detail
