#include "suites/particle_mesh/bench.hpp"

#include <cmath>

#include "halobench/deposit/mesh.hpp"
#include "suites/hash.hpp"
#include "suites/mirror.hpp"
#include "suites/particle_mesh/share.hpp"
#include "suites/wrong_values.hpp"

namespace halobench::bench {

struct MeshBench::State {
  State(const MeshProblem& given, const FieldShape& shape, const Ranks& all)
      : problem(given), ranks(all), share(problem, shape), field(space, shape) {
    for (int axis = 0; axis < 3; ++axis) {
      positions[axis] = gather<double>([&](const auto& one) { return one.position[axis]; });
    }
    masses = gather<double>([](const auto& one) { return one.mass; });
    boxes = gather<int>([](const auto& one) { return one.box; });
  }

  template <class T, class Member>
  [[nodiscard]] DeviceArray<T> gather(Member member) const {
    return fill_on_host<T>("halobench::bench::particles", std::ssize(share.particles),
                           [&](T* values) {
                             for (const MeshShare::Particle& particle : share.particles)
                               *values++ = member(particle);
                           });
  }

  ExecutionSpace space;
  MeshProblem problem;
  const Ranks& ranks;
  MeshShare share;
  Field field;
  std::array<DeviceArray<double>, 3> positions;
  DeviceArray<double> masses;
  DeviceArray<int> boxes;
  std::unique_ptr<MeshDeposit> deposit;
  std::int64_t rejected = 0;
};

MeshBench::MeshBench(const MeshProblem& problem, const FieldShape& shape, const Ranks& ranks)
    : state_(std::make_unique<State>(problem, shape, ranks)) {}

MeshBench::~MeshBench() = default;

void MeshBench::use(MeshMethod method) {
  State& state = *state_;
  const auto [nx, ny, nz] = state.field.shape().layout().domain().n_cell;
  state.deposit.reset();
  state.deposit = std::make_unique<MeshDeposit>(
      state.space, state.field.shape(), state.ranks.comm(),
      MeshOptions{method, state.problem.shape_order, {0, 0, 0}, {1.0 * nx, 1.0 * ny, 1.0 * nz}});
  // The last variant's answer must not stand in for this one's.
  Kokkos::deep_copy(state.space, state.field.values(), -1);
}

void MeshBench::run() {
  State& state = *state_;
  const auto& [x, y, z] = state.positions;
  const MeshParticles particles{std::ssize(state.share.particles),
                                {x.data(), y.data(), z.data()},
                                state.masses.data(),
                                state.boxes.data()};
  state.rejected = state.deposit->run(state.space, particles, state.field);
}

MeshOutcome MeshBench::inspect() const {
  const State& state = *state_;
  const FieldShape& shape = state.field.shape();
  const auto values = on_host(state.field.values());
  std::uint64_t digest = 0;
  long double mass = 0;
  WrongValues wrong;
  for (const int box : shape.local_boxes()) {
    const Box valid = shape.valid(box);
    const BoxStorage& storage = shape.storage(box);
    for_each_tile(valid, valid.lo, {valid.extent()[0], 1, 1}, [&](const Box& row) {
      long double row_mass = 0;
      for (Index3 cell = row.lo; cell[0] <= row.hi[0]; ++cell[0]) {
        const double value = values(storage.offset_of(cell));
        const ExpectedSum& expected = state.share.sums[storage.offset_of(cell)];
        digest += digest_term(cell, value);
        row_mass += value;
        if (!expected.admits(value, state.share.largest)) wrong.add(cell, value, expected.sum);
      }
      mass += row_mass;
    });
  }
  const Ranks& ranks = state.ranks;
  const auto rejected =
      static_cast<std::int64_t>(ranks.sum(static_cast<std::uint64_t>(state.rejected)));
  const long double total = state.share.total_mass;
  const long double missing = std::abs(ranks.sum(mass) - total);
  return {ranks.sum(digest),
          describe_faults({ranks.sum(wrong.count), ranks.first(wrong.example)}, rejected,
                          state.problem.bad_particles),
          rejected, static_cast<double>(total > 0 ? missing / total : missing)};
}

std::int64_t MeshBench::workspace_bytes() const {
  return static_cast<std::int64_t>(
      state_->ranks.max(static_cast<double>(state_->deposit->workspace_bytes())));
}

}  // namespace halobench::bench
