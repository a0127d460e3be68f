#pragma once

#include "halobench/platform/launch.hpp"
#include "halobench/stencil/compact_derivative.hpp"
#include "halobench/stencil/detail/coefficients.hpp"

// A GPU thread takes one line; a CPU thread takes a group, as vectors across its lines. Both step
// four rows at a time and load before they store, so that the loads overlap.
namespace halobench::detail {

inline constexpr int rows_per_step = 4;

/// The lines that one thread takes.
constexpr int lanes_of(Schedule schedule) {
  return schedule == Schedule::gpu ? 1 : group_width;
}

/// The lines of one thread, from some row on.
template <int Lanes>
struct StripOf {
  static constexpr int threads_per_group = group_width / Lanes;

  double* first;

  KOKKOS_FORCEINLINE_FUNCTION StripOf(const GroupRows& rows, int thread)
      : first(rows.row(thread / threads_per_group, 0) + thread % threads_per_group) {}
  KOKKOS_FORCEINLINE_FUNCTION double& operator()(int row, int lane) const {
    return (first + std::ptrdiff_t{row} * group_width)[lane];
  }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION const double* row(int number) const {
    return &(*this)(number, 0);
  }
};

/// Rows on both sides of an edge: `below` ends just before row `edge`, where `above` starts.
struct EdgeStrip {
  const double* below;
  const double* above;
  int edge;

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION const double* row(int number) const {
    return (number < edge ? below : above) + std::ptrdiff_t{number - edge} * group_width;
  }
};

/// The rows that a rank's two neighbours get, or that it gets from them.
struct Ends {
  GroupRows low;
  GroupRows high;
};

template <int Lanes>
struct CopyEnds {
  using Strip = StripOf<Lanes>;

  Ends from;
  Ends to;

  KOKKOS_FUNCTION void operator()(int thread) const {
    copy({from.low, thread}, {to.low, thread});
    copy({from.high, thread}, {to.high, thread});
  }

  KOKKOS_FORCEINLINE_FUNCTION static void copy(const Strip source, const Strip target) {
    HALOBENCH_INDEPENDENT
    for (int lane = 0; lane < Lanes; ++lane) {
      Kokkos::Array<double, line_ghosts> values;
      for (int row = 0; row < line_ghosts; ++row) values[row] = source(row, lane);
      for (int row = 0; row < line_ghosts; ++row) target(row, lane) = values[row];
    }
  }
};

/// The right side and both sweeps. It leaves each line's first and last value in `ends`.
template <int Lanes, bool HasSeparateGhosts>
struct Sweeps {
  using Strip = StripOf<Lanes>;
  using LaneValues = Kokkos::Array<double, Lanes>;

  GhostedLines input;
  GroupRows output;
  Ends ends;
  const RowFactors* factors;
  Kokkos::Array<double, 9> weights;
  double first_scale;
  int points;

  KOKKOS_FUNCTION void operator()(int thread) const {
    const Strip u(input.points, thread);
    const Strip d(output, thread);
    LaneValues carried{};
    if constexpr (HasSeparateGhosts) {
      const EdgeStrip low{Strip(input.low, thread).row(line_ghosts), u.row(0), 0};
      step<line_ghosts>(low, d, 0, carried);
      forward(u, d, line_ghosts, points - line_ghosts, carried);
      const EdgeStrip high{u.row(points), Strip(input.high, thread).row(0), points};
      step<line_ghosts>(high, d, points - line_ghosts, carried);
    } else {
      forward(u, d, 0, points, carried);
    }

    for (int lane = 0; lane < Lanes; ++lane) {
      Strip(ends.high, thread)(0, lane) = carried[lane];
      carried[lane] = d(points - 2, lane);
    }
    int row = points - 3;
    for (; row >= rows_per_step; row -= rows_per_step) step_back<rows_per_step>(d, row, carried);
    for (; row >= 1; --row) step_back<1>(d, row, carried);
    for (int lane = 0; lane < Lanes; ++lane) {
      d(0, lane) = first_scale * (d(0, lane) - compact_alpha * carried[lane]);
      Strip(ends.low, thread)(0, lane) = d(0, lane);
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION void forward(const Strip u, const Strip d, int row, int end,
                                           LaneValues& carried) const {
    for (; row + rows_per_step <= end; row += rows_per_step)
      step<rows_per_step>(u, d, row, carried);
    for (; row < end; ++row) step<1>(u, d, row, carried);
  }

  template <int Rows, class Input>
  KOKKOS_FORCEINLINE_FUNCTION void step(const Input u, const Strip d, int row,
                                        LaneValues& carried) const {
    Kokkos::Array<const double*, Rows + 2 * line_ghosts> rows;
    HALOBENCH_UNROLL
    for (int at = 0; at < Rows + 2 * line_ghosts; ++at) rows[at] = u.row(row + at - line_ghosts);
    HALOBENCH_INDEPENDENT
    for (int lane = 0; lane < Lanes; ++lane) {
      Kokkos::Array<double, Rows + 2 * line_ghosts> near;
      HALOBENCH_UNROLL
      for (int at = 0; at < Rows + 2 * line_ghosts; ++at) near[at] = rows[at][lane];
      HALOBENCH_UNROLL
      for (int at = 0; at < Rows; ++at) {
        double right_side = weights[0] * near[at];
        HALOBENCH_UNROLL
        for (int point = 1; point < 9; ++point) right_side += weights[point] * near[at + point];
        const RowFactors& own = factors[row + at];
        carried[lane] = own.scale * (right_side - own.previous * carried[lane]);
        d(row + at, lane) = carried[lane];
      }
    }
  }

  template <int Rows>
  KOKKOS_FORCEINLINE_FUNCTION void step_back(const Strip d, int row, LaneValues& carried) const {
    HALOBENCH_INDEPENDENT
    for (int lane = 0; lane < Lanes; ++lane) {
      Kokkos::Array<double, Rows> values;
      for (int at = 0; at < Rows; ++at) values[at] = d(row - at, lane);
      for (int at = 0; at < Rows; ++at) {
        carried[lane] = values[at] - factors[row - at].next * carried[lane];
        d(row - at, lane) = carried[lane];
      }
    }
  }
};

/// Solves for each line's end values with the neighbours', and substitutes them into the rest.
template <int Lanes>
struct Substitution {
  using Strip = StripOf<Lanes>;
  using LaneValues = Kokkos::Array<double, Lanes>;

  GroupRows output;
  Ends neighbours;
  const RowFactors* factors;
  int points;

  KOKKOS_FUNCTION void operator()(int thread) const {
    const Strip d(output, thread);
    const double low = factors[0].low;
    const double high = factors[points - 1].high;
    LaneValues first;
    LaneValues last;
    for (int lane = 0; lane < Lanes; ++lane) {
      first[lane] = (d(0, lane) - low * Strip(neighbours.low, thread)(0, lane)) / (1 - low * low);
      last[lane] = (d(points - 1, lane) - high * Strip(neighbours.high, thread)(0, lane)) /
                   (1 - high * high);
    }
    for (int lane = 0; lane < Lanes; ++lane) d(0, lane) = first[lane];
    int row = 1;
    for (; row + rows_per_step < points; row += rows_per_step)
      step<rows_per_step>(d, row, first, last);
    for (; row + 1 < points; ++row) step<1>(d, row, first, last);
    for (int lane = 0; lane < Lanes; ++lane) d(points - 1, lane) = last[lane];
  }

  template <int Rows>
  KOKKOS_FORCEINLINE_FUNCTION void step(const Strip d, int row, const LaneValues& first,
                                        const LaneValues& last) const {
    HALOBENCH_INDEPENDENT
    for (int lane = 0; lane < Lanes; ++lane) {
      Kokkos::Array<double, Rows> values;
      for (int at = 0; at < Rows; ++at) values[at] = d(row + at, lane);
      for (int at = 0; at < Rows; ++at) {
        const RowFactors& own = factors[row + at];
        d(row + at, lane) = values[at] - (own.low * first[lane] + own.high * last[lane]);
      }
    }
  }
};

}  // namespace halobench::detail
