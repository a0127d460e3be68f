#include <algorithm>
#include <type_traits>

#include "halobench/halo/detail/launch.hpp"
#include "halobench/halo/detail/operations.hpp"

namespace halobench::detail {
namespace {

/// One column of a region, in `Rows` of its rows.
template <int Rows>
struct Column {
  static constexpr int size = Rows;

  std::uint32_t i;
  Kokkos::Array<std::uint32_t, Rows> j;
  Kokkos::Array<std::uint32_t, Rows> k;
  Kokkos::Array<bool, Rows> real;  // a row past the end repeats the first
  bool reads_first;

  template <class T>
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION T& at(const Block<T>& block, int n) const {
    return block
        .origin[i * block.column_stride + j[n] * block.row_stride + k[n] * block.plane_stride];
  }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION bool is_real(int n) const { return n == 0 || real[n]; }

  /// See `HaloTuning::read_before_write`.
  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION void prepare_to_write(const Block<T>& block) const {
    if (!reads_first) return;
    for (int n = 0; n < Rows; ++n) {
      // Through a pointer: Clang 17 drops the read from a cast to a volatile reference.
      using Word = std::conditional_t<std::is_floating_point_v<T>, T, std::uint64_t>;
      const auto* const place = reinterpret_cast<const volatile Word*>(&at(block, n));
      [[maybe_unused]] const Word fetched = *place;
    }
  }
};

/// Divides by multiplying with a reciprocal. It is exact while `value` times the divisor is below
/// 2^31.
KOKKOS_FORCEINLINE_FUNCTION std::uint32_t divide(std::uint32_t value, std::uint32_t reciprocal) {
  const std::uint32_t doubled = 2 * value;
  return static_cast<std::uint32_t>(std::uint64_t{doubled} * reciprocal >> 32);
}

/// The same for a reciprocal of 63 bits: exact for any `value` and divisor below 2^31.
KOKKOS_FORCEINLINE_FUNCTION std::uint32_t divide(std::uint32_t value, std::uint64_t reciprocal) {
  const std::uint32_t doubled = 2 * value;
  const std::uint64_t low = std::uint64_t{doubled} * static_cast<std::uint32_t>(reciprocal);
  const std::uint64_t high = std::uint64_t{doubled} * static_cast<std::uint32_t>(reciprocal >> 32);
  return static_cast<std::uint32_t>((high + (low >> 32)) >> 32);
}

/// Finding a thread's component and strides costs instructions, so calls that need neither have a
/// kernel without that.
template <class T, class Op, int Rows, bool HasStrides>
struct WarpKernel {
  Arrays arrays;
  const Warp* warps;
  std::uint32_t warps_per_component;
  std::uint64_t warps_reciprocal;  ///< 2^63 / warps_per_component, rounded up
  int first_component;

  KOKKOS_FUNCTION void operator()(std::uint64_t thread) const {
    const auto number = static_cast<std::uint32_t>(thread / Warp::size);
    const std::uint32_t later = HasStrides ? divide(number, warps_reciprocal) : 0;
    const int component = HasStrides ? first_component + static_cast<int>(later) : 0;
    const Warp warp = warps[number - later * warps_per_component];
    if (HasStrides && component >= arrays.components_of(warp.first_operand)) return;

    const auto position = warp.first_column + static_cast<std::uint32_t>(thread) % Warp::size;
    const std::uint32_t rows_down = divide(position, warp.width_reciprocal);
    const std::uint32_t first_row = warp.first_row + rows_down;
    const std::uint32_t row_step = (warp.rows + Rows - 1U) / Rows;

    Column<Rows> column;
    column.i = position - rows_down * warp.width;
    column.reads_first = warp.reads_first != 0;
    for (int n = 0; n < Rows; ++n) {
      const std::uint32_t wanted = first_row + n * row_step;
      column.real[n] = wanted < warp.rows;
      const std::uint32_t row = column.is_real(n) ? wanted : first_row;
      column.k[n] = divide(row, warp.height_reciprocal);
      column.j[n] = row - column.k[n] * warp.height;
    }

    std::uint32_t begin = 0;
    std::uint32_t end = warp.second_operand != 0 ? warp.second_operand : warp.operand_count;
    if (column.i >= warp.third_column) {
      column.i -= warp.third_column;
      begin = warp.third_operand;
      end = warp.operand_count;
    } else if (column.i >= warp.second_column) {
      column.i -= warp.second_column;
      begin = warp.second_operand;
      end = warp.third_operand;
    }
    if (first_row >= row_step) return;
    const Blocks<T, HasStrides> blocks{arrays, warp.first_operand + begin, end - begin, component};
    if constexpr (std::is_same_v<Op, GatherExactly>) {
      Op{arrays.fields}.apply(blocks, column);
    } else {
      Op::apply(blocks, column);
    }
  }
};

template <class T, class Op, int Rows, bool HasStrides>
void launch_components(const Launch& launch, const Warp* warps) {
  const std::int64_t count = launch.segments.back() - launch.segments.front();
  // A launch numbers its warps in 31 bits, so that a thread finds its component by a product.
  const std::int64_t per_launch = std::max<std::int64_t>(INT32_MAX / count, 1);
  const std::uint64_t reciprocal = std::uint64_t{INT64_MAX} / count + 1;
  for (std::int64_t first = 0; first < launch.components; first += per_launch) {
    const std::int64_t components = std::min(per_launch, launch.components - first);
    const Kokkos::RangePolicy<ExecutionSpace, Kokkos::LaunchBounds<256>,
                              Kokkos::IndexType<std::uint64_t>>
        threads(launch.space, 0, count * components * Warp::size);
    Kokkos::parallel_for(
        launch.label, threads,
        WarpKernel<T, Op, Rows, HasStrides>{launch.arrays, warps + launch.segments.front(),
                                            static_cast<std::uint32_t>(count), reciprocal,
                                            static_cast<int>(first)});
  }
}

template <class T, class Op, int Rows = 1>
void launch_warp_kernel(const Launch& launch, const Warp* warps, int rows) {
  if (rows != Rows) {
    if constexpr (Rows < HaloTuning::max_rows_per_thread)
      launch_warp_kernel<T, Op, 2 * Rows>(launch, warps, rows);
  } else if (launch.arrays.strides == nullptr) {
    launch_components<T, Op, Rows, false>(launch, warps);
  } else {
    launch_components<T, Op, Rows, true>(launch, warps);
  }
}

using TeamPolicy = Kokkos::TeamPolicy<ExecutionSpace>;

template <class T>
struct TeamKernel {
  Arrays arrays;
  TileBatches batches;

  KOKKOS_FUNCTION void operator()(const TeamPolicy::member_type& team) const {
    const int batch = team.league_rank();
    for (std::int64_t at = batches.starts[batch]; at < batches.starts[batch + 1]; ++at) {
      const Tile tile = batches.tiles[at];
      const auto points = static_cast<std::uint32_t>(tile.width * tile.height * tile.depth);
      for (int component = 0; component < arrays.components_of(tile.first_operand); ++component) {
        const Blocks<T> blocks{arrays, tile.first_operand, tile.operand_count, component};
        const Kokkos::Array<Block<T>, 2> pair{blocks[0], blocks[1]};
        Kokkos::parallel_for(Kokkos::TeamThreadRange(team, points), [&](std::uint32_t point) {
          const std::uint32_t row = point / tile.width;
          const std::uint32_t plane = row / tile.height;
          Add::apply(pair, Column<1>{tile.i + point - row * tile.width,
                                     {tile.j + row - plane * tile.height},
                                     {tile.k + plane},
                                     {true},
                                     false});
        });
      }
      team.team_barrier();
    }
  }
};

}  // namespace

void launch_warps(const Launch& launch, const Warp* warps, int rows_per_thread) {
  if (launch.precision == exact_precision) {
    if (launch.operation == Operation::copy) {
      launch_components<FixedPoint, Copy, 1, false>(launch, warps);
    } else {
      launch_components<FixedPoint, GatherExactly, 1, false>(launch, warps);
    }
    return;
  }
  with_precision(launch.precision, [&]<class T>() {
    if (launch.operation == Operation::zero) {
      launch_warp_kernel<T, Zero>(launch, warps, rows_per_thread);
    } else if (launch.operation == Operation::copy) {
      launch_warp_kernel<T, Copy>(launch, warps, rows_per_thread);
    } else if (launch.operation == Operation::gather) {
      launch_warp_kernel<T, Gather<false>>(launch, warps, rows_per_thread);
    } else if (launch.operation == Operation::gather_and_add) {
      launch_warp_kernel<T, Gather<true>>(launch, warps, rows_per_thread);
    } else {
      launch_warp_kernel<T, AtomicAdd>(launch, warps, rows_per_thread);
    }
  });
}

void launch_teams(const Launch& launch, const TileBatches& batches) {
  constexpr int team_size = on_gpu ? 256 : 1;
  const auto count = static_cast<int>(launch.segments.back() - launch.segments.front());
  with_precision(launch.precision, [&]<class T>() {
    Kokkos::parallel_for(
        launch.label, TeamPolicy(launch.space, count, team_size),
        TeamKernel<T>{launch.arrays, {batches.tiles, batches.starts + launch.segments.front()}});
  });
}

}  // namespace halobench::detail
