#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

#include "suites/deposit/problem.hpp"
#include "suites/mirror.hpp"
#include "suites/random.hpp"

namespace halobench::bench {
namespace {

using Position = std::array<double, 2>;

// Each quantity has its own salt. Positions take all those from `position_salt` on.
constexpr int attribute_salt = 0;
constexpr int wake_salt = 3;
constexpr int shuffle_salt = 5;
constexpr int field_salt = 6;
constexpr int position_salt = 7;

/// Where each particle is, by the number that it was born with.
class Births {
 public:
  explicit Births(const DepositProblem& problem)
      : problem_(problem), layers_((problem.particles + problem.cells() - 1) / problem.cells()) {
    for (std::int64_t rows = 2; rows * rows <= layers_; ++rows) {
      if (layers_ % rows == 0) rows_ = rows;
    }
  }

  [[nodiscard]] Position position(std::int64_t number) const {
    Position born =
        problem_.beam_width ? in_beam(number, *problem_.beam_width) : on_lattice(number);
    if (problem_.order != ParticleOrder::wake) return born;
    const auto [x, y] = born;
    const Position push{sine(0.02 * x) * cosine(0.013 * y), cosine(0.017 * x) * sine(0.021 * y)};
    for (int axis = 0; axis < 2; ++axis) {
      const double moved =
          born[axis] + 10 * push[axis] * (1 + 0.1 * normal(number, wake_salt + axis));
      born[axis] = std::clamp(moved, 0.0, problem_.n_cell[axis] * (1 - 0x1p-53));
    }
    return born;
  }

  [[nodiscard]] int cell(std::int64_t number) const {
    const auto [x, y] = position(number);
    return static_cast<int>(x) + static_cast<int>(y) * problem_.n_cell[0];
  }

 private:
  /// A layer has one particle in each cell. A last one that is short is spread evenly.
  [[nodiscard]] Position on_lattice(std::int64_t number) const {
    const std::int64_t cells = problem_.cells();
    const std::int64_t layer = number / cells;
    const std::int64_t in_layer = std::min(cells, problem_.particles - layer * cells);
    const std::int64_t own = number % cells * cells / in_layer;
    const std::int64_t columns = layers_ / rows_;
    const auto place = [](std::int64_t cell, std::int64_t part, std::int64_t parts) {
      return static_cast<double>(cell) +
             (static_cast<double>(part) + 0.5) / static_cast<double>(parts);
    };
    return {place(own % problem_.n_cell[0], layer % columns, columns),
            place(own / problem_.n_cell[0], layer / columns, rows_)};
  }

  /// A point off the grid is drawn again. A beam that keeps missing it is flat across it.
  [[nodiscard]] Position in_beam(std::int64_t number, const Position& width) const {
    constexpr int most_draws = 32;
    Position position{};
    for (int axis = 0; axis < 2; ++axis) {
      const double size = problem_.n_cell[axis];
      position[axis] = -1;
      for (int draw = 0; position[axis] < 0 || position[axis] >= size; ++draw) {
        const int salt = position_salt + 2 * draw + axis;
        position[axis] = draw < most_draws ? size / 2 + width[axis] * normal(number, salt)
                                           : size * uniform(number, salt);
      }
    }
    return position;
  }

  const DepositProblem& problem_;
  std::int64_t layers_;
  std::int64_t rows_ = 1;
};

struct ByCell {
  std::vector<int> numbers;
  std::vector<int> starts;  ///< for each cell, and the end
};

ByCell sort_by_cell(const DepositProblem& problem, const Births& births) {
  std::vector<int> cells(problem.particles);
  for_each_on_host(problem.particles,
                   [&](std::int64_t number) { cells[number] = births.cell(number); });
  ByCell sorted{std::vector<int>(cells.size()), std::vector<int>(problem.cells() + 2)};
  for (const int cell : cells) ++sorted.starts[cell + 2];
  std::partial_sum(sorted.starts.begin(), sorted.starts.end(), sorted.starts.begin());
  for (int number = 0; number < problem.particles; ++number) {
    sorted.numbers[sorted.starts[cells[number] + 1]++] = number;
  }
  sorted.starts.pop_back();
  return sorted;
}

/// HiPACE++'s reordering: each run of cells gives one particle for each cell that has any left.
std::vector<int> deal_in_sweeps(const ByCell& sorted) {
  constexpr int run = 1024;
  const int cells = static_cast<int>(sorted.starts.size()) - 1;
  std::vector<int> numbers;
  numbers.reserve(sorted.numbers.size());
  for (int first = 0; first < cells; first += run) {
    std::vector<int> active(std::min(run, cells - first));
    std::iota(active.begin(), active.end(), first);
    for (int sweep = 0; !active.empty(); ++sweep) {
      std::erase_if(
          active, [&](int cell) { return sorted.starts[cell] + sweep == sorted.starts[cell + 1]; });
      for (const int cell : active) numbers.push_back(sorted.numbers[sorted.starts[cell] + sweep]);
    }
  }
  return numbers;
}

/// The particles' numbers, in the order that they are stored.
std::vector<int> stored_order(const DepositProblem& problem, const Births& births) {
  if (problem.order == ParticleOrder::sorted) return sort_by_cell(problem, births).numbers;
  if (problem.order == ParticleOrder::reordered)
    return deal_in_sweeps(sort_by_cell(problem, births));
  std::vector<int> numbers(problem.particles);
  std::iota(numbers.begin(), numbers.end(), 0);
  for (std::size_t at = 1; problem.order == ParticleOrder::shuffled && at < numbers.size(); ++at) {
    std::swap(numbers[at], numbers[hash_of(at, shuffle_salt) % (at + 1)]);
  }
  return numbers;
}

void write_particles(const DepositProblem& problem, double* values, std::int64_t stride) {
  const Births births(problem);
  const std::vector<int> numbers = stored_order(problem, births);
  for_each_on_host(problem.particles, [&](std::int64_t at) {
    const int number = numbers[at];
    auto [x, y] = births.position(number);
    double weight = static_cast<double>(problem.cells()) / static_cast<double>(problem.particles);
    spoil_if_chosen(number, problem.particles, problem.bad_particles, x, weight);
    const std::array particle{
        x,
        y,
        weight,
        uniform(number, attribute_salt, -0.3, 0.3),
        uniform(number, attribute_salt + 1, -0.3, 0.3),
        problem.is_beam() ? 427 : uniform(number, attribute_salt + 2, 0.8, 1.2)};
    for (int array = 0; array < std::ssize(particle); ++array)
      values[at + array * stride] = particle[array];
  });
}

/// Whole lines of 128 bytes, as separate allocations would give.
std::int64_t aligned(std::int64_t count) {
  return (count + 15) / 16 * 16;
}

}  // namespace

DepositInputs::DepositInputs(const DepositProblem& problem)
    : count(problem.particles), stride(aligned(count)) {
  arrays = fill_on_host<double>("halobench::bench::particles",
                                stride * DepositProblem::arrays_per_particle,
                                [&](double* values) { write_particles(problem, values, stride); });
  const std::int64_t size = problem.fields() * problem.slice().plane_size();
  fields = fill_on_host<double>("halobench::bench::fields", size, [&](double* values) {
    for (std::int64_t at = 0; at < size; ++at) values[at] = uniform(at, field_salt, -1, 1);
  });
}

Particles<3> DepositInputs::particles_in(double* values) const {
  const auto array = [&](int number) { return values + number * stride; };
  return {count, array(0), array(1), array(2), {array(3), array(4), array(5)}};
}

}  // namespace halobench::bench
