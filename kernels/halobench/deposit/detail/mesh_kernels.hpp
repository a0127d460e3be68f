#pragma once

#include <cstdint>

#include "halobench/deposit/detail/fixed_point.hpp"
#include "halobench/deposit/detail/shape.hpp"
#include "halobench/deposit/detail/tally.hpp"
#include "halobench/deposit/detail/target.hpp"
#include "halobench/deposit/mesh.hpp"
#include "halobench/platform/launch.hpp"

namespace halobench::detail {

struct MeshBox {
  Kokkos::Array<int, 3> lo;
  Kokkos::Array<int, 3> hi;
  std::int64_t offset;
  std::int64_t row_stride;
  std::int64_t plane_stride;
  std::int64_t component_stride;
};

struct MeshAxis {
  double lo;
  double inverse_cell_size;
  /// Positions from `least` to below `bound` can deposit: those inside the walls, or, where the
  /// domain wraps round, any whose cell has an index.
  double least;
  double bound;
  int last_half_cell;
};

/// The particles of one call, and the rules for which of them deposit.
struct MeshSources {
  MeshParticles particles;
  Kokkos::Array<MeshAxis, 3> axes;
  const MeshBox* boxes;
  int box_count;
  int order;

  struct Located {
    double mass;
    const MeshBox* box;
    Doubles<3> position;  ///< in cells
    Kokkos::Array<int, 3> anchor;
  };

  /// Whether the particle deposits.
  KOKKOS_FORCEINLINE_FUNCTION bool locate(int particle, Located& found) const {
    found.mass = particles.mass[particle];
    const int box = particles.box[particle];
    if (found.mass == 0 || !Kokkos::isfinite(found.mass) || box < 0 || box >= box_count)
      return false;
    found.box = &boxes[box];
    for (int axis = 0; axis < 3; ++axis) {
      const double x = particles.position[axis][particle];
      const bool is_in_range = x >= axes[axis].least && x < axes[axis].bound;
      if (!is_in_range) return false;
      const double u = (x - axes[axis].lo) * axes[axis].inverse_cell_size;
      const int half_cells = static_cast<int>(Kokkos::floor(2 * u));
      found.position[axis] = u;
      found.anchor[axis] = anchor_of(Kokkos::min(half_cells, axes[axis].last_half_cell), order);
      const int first = found.anchor[axis] - (order + 1) / 2;
      if (first < found.box->lo[axis] || first + order > found.box->hi[axis]) return false;
    }
    return true;
  }
};

inline constexpr int least_digits = 3;

/// Adds a term to one double.
struct PlainAdd {
  double* values;

  KOKKOS_FORCEINLINE_FUNCTION static double scaled(double mass) { return mass; }
  template <bool Atomic>
  KOKKOS_FORCEINLINE_FUNCTION void add(std::int64_t at, std::int64_t /*component_stride*/,
                                       double term) const {
    add_to<Atomic>(values[at], term);
  }
};

/// Rounds a term to whole quanta, and adds each of its digits to a component of its own, highest
/// first. The digits are so short that all sums of them are exact, in SumBoundary too.
struct DigitAdd {
  double* values;
  Scale scale;
  int digits;
  double top_rounder;  ///< 1.5 * 2^52 units of the highest digit
  double radix_inverse;

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION double scaled(double mass) const {
    return mass * scale.factor();
  }
  template <bool Atomic>
  KOKKOS_FORCEINLINE_FUNCTION void add(std::int64_t at, std::int64_t component_stride,
                                       double term) const {
    double rounder = top_rounder;
    const auto add_digit = [&](int place) {
      const double digit = (term + rounder) - rounder;
      if (!Atomic || digit != 0) add_to<Atomic>(values[at + place * component_stride], digit);
      term -= digit;
      rounder *= radix_inverse;
    };
    for (int place = 0; place < least_digits; ++place) add_digit(place);
    for (int place = least_digits; place < digits; ++place) add_digit(place);
  }
};

template <int Order, class Add>
struct SpreadMass {
  MeshSources sources;
  Add adder;
  TallyView tally;

  KOKKOS_FUNCTION void operator()(int particle) const { spread<true>(particle); }

  template <bool Atomic>
  KOKKOS_FORCEINLINE_FUNCTION void spread(int particle) const {
    MeshSources::Located found{};
    if (!sources.locate(particle, found)) {
      if (found.mass != 0) tally.reject();
      return;
    }
    const auto x = shape_weights<Order>(found.position[0], found.anchor[0]);
    const auto y = shape_weights<Order>(found.position[1], found.anchor[1]);
    const auto z = shape_weights<Order>(found.position[2], found.anchor[2]);
    const double mass = adder.scaled(found.mass);
    for_each_row(found, [&](int j, int k, std::int64_t row, std::int64_t component_stride) {
      for (int i = 0; i <= Order; ++i) {
        adder.template add<Atomic>(row + i, component_stride, mass * z[k] * y[j] * x[i]);
      }
    });
  }

  template <class Visit>
  KOKKOS_FORCEINLINE_FUNCTION static void for_each_row(const MeshSources::Located& found,
                                                       Visit visit) {
    const MeshBox box = *found.box;
    const auto first = [&](int axis) {
      return found.anchor[axis] - (Order + 1) / 2 - box.lo[axis];
    };
    const std::int64_t lowest =
        box.offset + first(0) + first(1) * box.row_stride + first(2) * box.plane_stride;
    for (int k = 0; k <= Order; ++k) {
      for (int j = 0; j <= Order; ++j) {
        visit(j, k, lowest + j * box.row_stride + k * box.plane_stride, box.component_stride);
      }
    }
  }
};

/// For a CPU, and particles that come box by box: a thread takes one run of them, and needs
/// atomics only in the boxes that it shares with the runs beside it.
template <int Order>
struct SpreadByRuns {
  using Spread = SpreadMass<Order, DigitAdd>;
  static constexpr int particles_ahead = 4;

  Spread spread;
  int runs;

  KOKKOS_FUNCTION void operator()(int run) const {
    const Spread own = spread;  // which no store below can alias
    const MeshParticles& particles = own.sources.particles;
    const auto begin = static_cast<int>(particles.count * run / runs);
    const auto end = static_cast<int>(particles.count * (run + 1) / runs);
    const int box_before = begin > 0 ? particles.box[begin - 1] : -1;
    const int box_after = end < particles.count ? particles.box[end] : -1;
    for (int particle = begin; particle < end; ++particle) {
      MeshSources::Located later{};
      if (particle + particles_ahead < end &&
          own.sources.locate(particle + particles_ahead, later)) {
        Spread::for_each_row(later,
                             [&](int /*j*/, int /*k*/, std::int64_t row, std::int64_t stride) {
                               for (int place = 0; place < least_digits; ++place)
                                 prefetch(&own.adder.values[row + place * stride]);
                             });
      }
      if (particles.box[particle] == box_before || particles.box[particle] == box_after) {
        own.template spread<true>(particle);
      } else {
        own.template spread<false>(particle);
      }
    }
  }
};

/// Finds the largest mass that deposits, and counts those that do, and the falls in box number.
struct WeighParticles {
  MeshSources sources;

  KOKKOS_FUNCTION void operator()(int particle, double& largest, int& count, int& falls) const {
    const int* const box = sources.particles.box;
    if (particle > 0 && box[particle] < box[particle - 1]) ++falls;
    MeshSources::Located found{};
    if (!sources.locate(particle, found)) return;
    largest = Kokkos::max(largest, Kokkos::abs(found.mass));
    ++count;
  }
};

/// Points that lie in a row in both a field and its digits.
struct Stretch {
  std::int64_t in_field;
  std::int64_t in_digits;
  std::int64_t digit_stride;
  int size;
};

/// Sets the field to the sum of the digits, highest first, and clears them for the next call.
struct JoinDigits {
  static constexpr int max_stretch = 2048;

  const Stretch* stretches;
  double* field;
  DigitAdd digits;

  KOKKOS_FUNCTION void operator()(const Team& team) const {
    constexpr int group = on_gpu ? 1 : 32;
    const Stretch stretch = stretches[team.league_rank()];
    Kokkos::parallel_for(Kokkos::TeamThreadRange(team, (stretch.size + group - 1) / group),
                         [&](int number) {
                           const int first = number * group;
                           if (first + group <= stretch.size) {
                             join<group>(stretch, first);
                           } else {
                             for (int at = first; at < stretch.size; ++at) join<1>(stretch, at);
                           }
                         });
  }

  template <int Points>
  KOKKOS_FORCEINLINE_FUNCTION void join(const Stretch& stretch, int first) const {
    Doubles<Points> sums{};
    for (int place = 0; place < digits.digits; ++place) {
      double* const digit =
          digits.values + stretch.in_digits + place * stretch.digit_stride + first;
      std::uint64_t any = 0;
      for (int at = 0; at < Points; ++at) any |= Kokkos::bit_cast<std::uint64_t>(digit[at]);
      if (any == 0) continue;  // and leave the line clean
      for (int at = 0; at < Points; ++at) {
        sums[at] += digit[at];
        digit[at] = 0;
      }
    }
    const double divisor = digits.scale.factor();
    double* const values = field + stretch.in_field + first;
    for (int at = 0; at < Points; ++at) values[at] = sums[at] / divisor;
  }
};

}  // namespace halobench::detail
