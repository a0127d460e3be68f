#include <array>
#include <cstddef>
#include <utility>

#include "halobench/halo/detail/dirty_points.hpp"
#include "halobench/halo/detail/launch.hpp"
#include "halobench/halo/detail/operations.hpp"

namespace halobench::detail {
namespace {

// In place of a row's width, where that is known only at run time.
constexpr int any_width = 0;
constexpr int any_stride = -1;  ///< and its points may have gaps between them

constexpr int widest_constant = 8;  ///< of the rows at an x face, for a sum into four ghosts

/// `Width` neighbouring points, `i` along a row.
template <int Width, bool HasGaps = false>
struct Run {
  static constexpr int size = Width;

  std::ptrdiff_t i;

  template <class T>
  [[nodiscard]] T& at(const Block<T>& row, int n) const {
    return (row.origin + i * (HasGaps ? row.column_stride : 1))[n];
  }
  static constexpr bool is_real(int /*n*/) { return true; }
  template <class T>
  static constexpr void prepare_to_write(const Block<T>& /*row*/) {}
};

/// The operands, each moved to start at one row.
template <class Operands>
struct Moved {
  const Operands& blocks;
  std::ptrdiff_t j, k;

  [[nodiscard]] std::uint32_t size() const { return blocks.size(); }
  auto operator[](std::uint32_t number) const {
    auto block = blocks[number];
    block.origin += j * block.row_stride + k * block.plane_stride;
    return block;
  }
};

/// With `Count` known, the operands can live in registers. With 0, each is looked up as needed.
template <class T, std::size_t Count, class Operands>
auto hold(const Operands& blocks) {
  if constexpr (Count == 0) {
    return blocks;
  } else {
    std::array<Block<T>, Count> held;
    for (std::uint32_t number = 0; number < Count; ++number) held[number] = blocks[number];
    return held;
  }
}

/// The last `count` points of a row, which are fewer than twice `Width`.
template <class Op, int Width, class Operands>
void apply_to_rest(const Operands& row, std::ptrdiff_t i, int count) {
  if ((count & Width) != 0) Op::apply(row, Run<Width>{i});
  if constexpr (Width > 1) apply_to_rest<Op, Width / 2>(row, i + (count & Width), count);
}

template <class T, class Op, int Width, class Operands>
void apply_to_row(const Operands& row, std::ptrdiff_t i, int width) {
  const std::ptrdiff_t end = i + width;
  if constexpr (Width == any_stride) {
    for (; i < end; ++i) Op::apply(row, Run<1, true>{i});
  } else if constexpr (Width == any_width) {
    constexpr int line = bytes_per_line / sizeof(T);
    for (; i + line <= end; i += line) Op::apply(row, Run<line>{i});
    apply_to_rest<Op, line / 2>(row, i, width);
  } else {
    Op::apply(row, Run<Width>{i});
  }
}

template <class T, class Op, std::size_t Count, int Width>
[[gnu::flatten, gnu::noinline]] void apply_to_rows(const Blocks<T>& operands, const Tile tile) {
  // Not const: GCC would then keep these in memory, at three times the cost.
  auto blocks = hold<T, Count>(operands);
  for (std::ptrdiff_t k = tile.k; k < tile.k + tile.depth; ++k) {
    for (std::ptrdiff_t j = tile.j; j < tile.j + tile.height; ++j) {
      auto row = hold<T, Count>(Moved<decltype(blocks)>{blocks, j, k});
      apply_to_row<T, Op, Width>(row, tile.i, tile.width);
    }
  }
}

/// The usual ghost widths become constants, as a loop over a few points costs more than their
/// copies.
template <class T, class Op, std::size_t Count, int... Widths>
void choose_width(const Blocks<T>& blocks, const Tile& tile,
                  std::integer_sequence<int, Widths...> /*from 0*/) {
  static_assert(any_width == 0);
  static constexpr std::array by_width{&apply_to_rows<T, Op, Count, Widths>...};
  by_width[tile.width < std::ssize(by_width) ? tile.width : any_width](blocks, tile);
}

template <class T, class Op>
void apply_to_tile(const Blocks<T>& blocks, const Tile& tile, bool has_column_strides) {
  const auto with_count = [&]<std::size_t Count>() {
    if (has_column_strides) return apply_to_rows<T, Op, Count, any_stride>(blocks, tile);
    choose_width<T, Op, Count>(blocks, tile,
                               std::make_integer_sequence<int, widest_constant + 1>());
  };
  if constexpr (Op::operand_count != 0) {
    with_count.template operator()<Op::operand_count>();
  } else {
    switch (blocks.size()) {  // faces, T-junctions, edges, corners
      case 2:
        return with_count.template operator()<2>();
      case 3:
        return with_count.template operator()<3>();
      case 4:
        return with_count.template operator()<4>();
      case 8:
        return with_count.template operator()<8>();
      default:
        return with_count.template operator()<0>();
    }
  }
}

template <>
void apply_to_tile<FixedPoint, GatherExactly>(const Blocks<FixedPoint>& blocks, const Tile& tile,
                                              bool /*has_column_strides*/) {
  gather_dirty_points(blocks, tile);
}

/// One thread's work. It takes one stretch of each segment's batches, as neighbouring batches share
/// cache lines, and so has the same boxes in every field.
template <class T, class Op>
struct RowKernel {
  const Launch& launch;
  TileBatches batches;
  bool has_column_strides;
  std::int64_t threads;

  void operator()(std::int64_t thread) const {
    for (std::size_t segment = 0; segment + 1 < launch.segments.size(); ++segment) {
      const std::int64_t first = launch.segments[segment];
      const std::int64_t count = launch.segments[segment + 1] - first;
      // Segments that are too small to share go to the threads in turn.
      const std::int64_t share =
          count < threads ? (thread + static_cast<std::int64_t>(segment)) % threads : thread;
      apply({batches.tiles + batches.starts[first + count * share / threads],
             batches.tiles + batches.starts[first + count * (share + 1) / threads]});
    }
  }

  /// Components that interleave share cache lines, and are taken tile by tile.
  void apply(std::span<const Tile> tiles) const {
    if (tiles.empty()) return;
    const int components = launch.arrays.components_of(tiles.front().first_operand);
    const int at_once = has_column_strides ? components : 1;
    for (int first = 0; first < components; first += at_once) {
      for (const Tile& tile : tiles) {
        for (int component = first; component < first + at_once; ++component) {
          apply_to_tile<T, Op>({launch.arrays, tile.first_operand, tile.operand_count, component},
                               tile, has_column_strides);
        }
      }
    }
  }
};

template <class T, class Op>
void launch_row_kernel(const Launch& launch, const TileBatches& batches, bool has_column_strides,
                       bool is_serial) {
  const int threads = is_serial ? 1 : launch.space.concurrency();
  const RowKernel<T, Op> kernel{launch, batches, has_column_strides, threads};
  // Tools learn only of kernels that Kokkos launches.
  if (threads == 1 && !Kokkos::Tools::profileLibraryLoaded()) return kernel(0);
  using Policy = Kokkos::RangePolicy<ExecutionSpace, Kokkos::IndexType<std::int64_t>>;
  Kokkos::parallel_for(launch.label, Policy(launch.space, 0, threads), kernel);
}

}  // namespace

void launch_rows(const Launch& launch, const TileBatches& batches, bool has_column_strides,
                 bool is_serial) {
  if (launch.precision == exact_precision) {
    if (launch.operation == Operation::copy) {
      launch_row_kernel<FixedPoint, Copy>(launch, batches, false, is_serial);
    } else {
      launch_row_kernel<FixedPoint, GatherExactly>(launch, batches, false, is_serial);
    }
    return;
  }
  with_precision(launch.precision, [&]<class T>() {
    if (launch.operation == Operation::zero) {
      launch_row_kernel<T, Zero>(launch, batches, has_column_strides, is_serial);
    } else if (launch.operation == Operation::copy) {
      launch_row_kernel<T, Copy>(launch, batches, has_column_strides, is_serial);
    } else if (launch.operation == Operation::add || launch.operation == Operation::add_in_order) {
      launch_row_kernel<T, Add>(launch, batches, has_column_strides, is_serial);
    } else {
      launch_row_kernel<T, Gather<true>>(launch, batches, has_column_strides, is_serial);
    }
  });
}

}  // namespace halobench::detail
