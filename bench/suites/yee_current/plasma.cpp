#include "suites/yee_current/plasma.hpp"

#include <algorithm>
#include <cmath>

#include "halobench/deposit/slice.hpp"
#include "suites/random.hpp"

namespace halobench::bench {
namespace {

using Particle = PlasmaShare::Particle;

// Momenta take the salts 0 to 2.
constexpr int shuffle_salt = 3;
constexpr double thermal_momentum = 0.1;
/// A drifted particle has flown freely for so many steps, in which light crosses under 3 cells.
constexpr int drift_steps = 5;
constexpr int most_drift = 3;

/// The number of the first particle that is born in a cell. Cells count x fastest.
std::int64_t first_in(const YeeProblem& problem, std::int64_t cell) {
  return static_cast<std::int64_t>(problem.per_cell * static_cast<double>(cell));
}

std::array<double, 3> displacement(const Particle& particle) {
  const auto [x, y, z] = particle.momentum;
  const double time = YeeProblem::dt / std::sqrt(1 + x * x + y * y + z * z);
  return {x * time, y * time, z * time};
}

/// The reference, from the formulas in docs/deposition.md.
class Currents {
 public:
  Currents(const YeeProblem& problem, const std::array<FieldShape, 3>& shapes, int box,
           std::array<std::vector<ExpectedSum>, 3>& sums)
      : problem_(problem), sums_(sums) {
    for (int c = 0; c < 3; ++c) {
      valid_[c] = shapes[c].valid(box);
      storage_[c] = shapes[c].storage(box);
    }
    // A position is rounded to its last digit, and a weight then changes by as much.
    uncertainty_ = 1 + std::ranges::max(shapes[0].layout().domain().n_cell) / 8.0;
  }

  /// Adds the terms of the particle's image at `shift`.
  void add(const Particle& particle, const Index3& shift) const {
    const auto moved = displacement(particle);
    // A node lies half a cell below the centre of the cell with its index.
    const auto splines = [&](double steps_ago, double offset) {
      const auto along = [&](int axis) {
        return Spline(particle.position[axis] - steps_ago * moved[axis] + offset,
                      problem_.shape_order);
      };
      return std::array{along(0), along(1), along(2)};
    };
    const double amount = YeeProblem::charge * particle.weight / YeeProblem::dt;
    if (problem_.scheme == CurrentScheme::esirkepov) {
      add_esirkepov(amount, splines(1, 0.5), splines(0, 0.5), shift);
      return;
    }
    const Splines centres = splines(0.5, 0);
    const Splines nodes = splines(0.5, 0.5);
    for (int c = 0; c < 3; ++c) {
      Splines shape = nodes;
      shape[c] = centres[c];
      add_terms(c, amount * moved[c], span_of(shape, shape), shift, [&](const Index3& at) {
        return shape[0](at[0]) * shape[1](at[1]) * shape[2](at[2]);
      });
    }
  }

 private:
  using Splines = std::array<Spline, 3>;

  static Box span_of(const Splines& one, const Splines& other) {
    Box span;
    for (int axis = 0; axis < 3; ++axis) {
      span.lo[axis] = std::min(one[axis].first, other[axis].first);
      span.hi[axis] = std::max(one[axis].last(), other[axis].last());
    }
    return span;
  }

  void add_esirkepov(double amount, const Splines& before, const Splines& after,
                     const Index3& shift) const {
    struct Node {
      double weight;  ///< before the step
      double change;
      double gained;  ///< by the nodes up to this one
    };
    const Box span = span_of(before, after);
    std::array<std::array<Node, max_shape_order + 2>, 3> nodes{};
    for (int axis = 0; axis < 3; ++axis) {
      double gained = 0;
      for (int at = span.lo[axis]; at <= span.hi[axis]; ++at) {
        const double change = after[axis](at) - before[axis](at);
        nodes[axis][at - span.lo[axis]] = {before[axis](at), change, gained += change};
      }
    }
    const auto add_component = [&]<int C, int A, int B>() {
      this->add_terms(C, amount, span, shift, [&](const Index3& at) {
        const Node& first = nodes[A][at[A] - span.lo[A]];
        const Node& second = nodes[B][at[B] - span.lo[B]];
        return -nodes[C][at[C] - span.lo[C]].gained *
               (first.weight * second.weight +
                (first.change * second.weight + first.weight * second.change) / 2 +
                first.change * second.change / 3);
      });
    };
    add_component.operator()<0, 1, 2>();
    add_component.operator()<1, 2, 0>();
    add_component.operator()<2, 0, 1>();
  }

  template <class Share>
  void add_terms(int c, double amount, const Box& span, const Index3& shift, Share share) const {
    const auto [lo, hi] = intersection(span, valid_[c].shifted(Index3{} - shift));
    const double size = std::abs(amount) * uncertainty_;
    const BoxStorage& storage = storage_[c];
    const std::int64_t lowest = storage.offset_of(lo + shift);
    for (int k = lo[2]; k <= hi[2]; ++k) {
      for (int j = lo[1]; j <= hi[1]; ++j) {
        const std::int64_t row =
            lowest + (j - lo[1]) * storage.row_stride + (k - lo[2]) * storage.plane_stride - lo[0];
        for (int i = lo[0]; i <= hi[0]; ++i) sums_[c][row + i].add(amount * share({i, j, k}), size);
      }
    }
  }

  const YeeProblem& problem_;
  std::array<std::vector<ExpectedSum>, 3>& sums_;
  std::array<Box, 3> valid_;
  std::array<BoxStorage, 3> storage_;
  double uncertainty_;
};

/// Calls `visit(number, particle, shift)` for the particles that are born in `cell`, which may lie
/// outside the domain. A particle is in the domain, and `shift` takes it to its image near `cell`.
template <class Visit>
void for_each_born(const YeeProblem& problem, const Index3& n_cell, const Index3& cell,
                   Visit visit) {
  Index3 home{};
  for (int axis = 0; axis < 3; ++axis) {
    home[axis] = (cell[axis] % n_cell[axis] + n_cell[axis]) % n_cell[axis];
  }
  int side = 1;
  while (side * side * side < problem.per_cell) ++side;
  const std::int64_t index = home[0] + n_cell[0] * (home[1] + std::int64_t{n_cell[1]} * home[2]);
  const std::int64_t first = first_in(problem, index);
  for (std::int64_t number = first; number < first_in(problem, index + 1); ++number) {
    Particle particle{{}, {}, 1 / problem.per_cell, 0};
    for (int axis = 0; axis < 3; ++axis)
      particle.momentum[axis] = thermal_momentum * normal(number, axis);
    const auto moved = displacement(particle);
    const int steps = problem.order == PlasmaOrder::lattice ? 0 : drift_steps;
    Index3 shift = cell - home;
    auto place = static_cast<int>(number - first);
    for (int axis = 0; axis < 3; ++axis, place /= side) {
      double x = home[axis] + (place % side + 0.5) / side + steps * moved[axis];
      while (x < 0) {
        x += n_cell[axis];
        shift[axis] -= n_cell[axis];
      }
      while (x >= n_cell[axis]) {
        x -= n_cell[axis];
        shift[axis] += n_cell[axis];
      }
      particle.position[axis] = x;
    }
    visit(number, particle, shift);
  }
}

}  // namespace

std::int64_t count_particles(const YeeProblem& problem, const Index3& n_cell) {
  return first_in(problem, Box{{1, 1, 1}, n_cell}.volume());
}

PlasmaShare::PlasmaShare(const YeeProblem& problem, const std::array<FieldShape, 3>& shapes) {
  const Layout& layout = shapes[0].layout();
  const Index3& n_cell = layout.domain().n_cell;
  const std::int64_t total = count_particles(problem, n_cell);
  for (int c = 0; c < 3; ++c) sums[c].resize(shapes[c].size());
  const int reach = yee_reach(problem.shape_order) + 1;
  const int margin = reach + (problem.order == PlasmaOrder::lattice ? 0 : most_drift);
  int local = 0;
  for (const int box : shapes[0].local_boxes()) {
    const Box& cells = layout.boxes()[box];
    const Box near = cells.grown({reach, reach, reach});
    const Currents currents(problem, shapes, box, sums);
    const std::size_t first = particles.size();
    const auto take = [&](std::int64_t number, Particle particle, const Index3& shift) {
      const auto [x, y, z] = particle.position;
      const Index3 own{static_cast<int>(x), static_cast<int>(y), static_cast<int>(z)};
      const Box image{own + shift, own + shift};
      if (intersection(image, near).empty()) return;
      spoil_if_chosen(number, total, problem.bad_particles, particle.position[0], particle.weight);
      particle.box = local;
      if (!intersection(image, cells).empty()) particles.push_back(particle);
      if (particle.position[0] >= 0 && std::isfinite(particle.weight))
        currents.add(particle, shift);
    };
    const Box births = cells.grown({margin, margin, margin});
    for_each_tile(births, births.lo, {1, 1, 1},
                  [&](const Box& cell) { for_each_born(problem, n_cell, cell.lo, take); });
    for (std::size_t at = 1;
         problem.order == PlasmaOrder::shuffled && first + at < particles.size(); ++at) {
      std::swap(particles[first + at], particles[first + hash_of(at, shuffle_salt) % (at + 1)]);
    }
    ++local;
  }
}

}  // namespace halobench::bench
