#include "suites/deposit/bench.hpp"

#include <algorithm>
#include <cmath>

#include "suites/deposit/depositor.hpp"
#include "suites/deposit/reference.hpp"
#include "suites/hash.hpp"
#include "suites/mirror.hpp"
#include "suites/wrong_values.hpp"

namespace halobench::bench {

struct DepositBench::State {
  explicit State(const DepositProblem& given)
      : problem(given),
        inputs(problem),
        reference(problem, inputs),
        outputs(allocate_zeros(space, "halobench::bench::outputs", reference.sums.size())) {}

  ExecutionSpace space;
  DepositProblem problem;
  DepositInputs inputs;
  DepositReference reference;
  DeviceArray<double> outputs;
  std::unique_ptr<Depositor> depositor;
  DepositCounts counts;
};

DepositBench::DepositBench(const DepositProblem& problem)
    : state_(std::make_unique<State>(problem)) {}

DepositBench::~DepositBench() = default;

int DepositBench::largest_tile_size(const DepositProblem& problem) {
  return bench::largest_tile_size(problem);
}

void DepositBench::use(DepositMethod method) {
  constexpr std::array makers{make_global, make_shared_tiles, make_adaptive, make_reproducible};
  state_->depositor.reset();
  state_->depositor =
      makers[static_cast<int>(method)]({state_->problem, state_->inputs, state_->outputs.data()});
  empty_grid();
}

void DepositBench::empty_grid() {
  set_to_zero(state_->space, state_->outputs);
  fence();
}

void DepositBench::run() {
  state_->counts = state_->depositor->run();
}

void DepositBench::bin() {
  state_->depositor->bin();
}

void DepositBench::fence() {
  state_->space.fence("halobench::bench::deposit");
}

DepositOutcome DepositBench::inspect() const {
  const DepositReference& reference = state_->reference;
  const Slice slice = state_->problem.slice();
  const int outputs = state_->problem.outputs();
  const auto values = on_host(state_->outputs);
  DepositOutcome outcome{.fault = {}, .rejected = state_->counts.rejected};
  WrongValues wrong;
  std::int64_t at = 0;
  for (int j = -slice.nghost; j < slice.n_cell[1] + slice.nghost; ++j) {
    for (int i = -slice.nghost; i < slice.n_cell[0] + slice.nghost; ++i, ++at) {
      if (reference.sums[at * outputs].terms > 0) ++outcome.cells_reached;
      for (int o = 0; o < outputs; ++o) {
        const double value = values(at + o * slice.plane_size());
        const ExpectedSum& expected = reference.sums[at * outputs + o];
        outcome.digest += digest_term({i, j, o}, value);
        if (!expected.admits(value, reference.largest)) wrong.add({i, j, o}, value, expected.sum);
      }
    }
  }
  outcome.fault =
      describe_faults(wrong, outcome.rejected + state_->counts.retired, reference.rejected);
  return outcome;
}

bool DepositBench::is_grid_finite() const {
  const auto values = on_host(state_->outputs);
  return std::all_of(values.data(), values.data() + values.size(),
                     [](double value) { return std::isfinite(value); });
}

std::int64_t DepositBench::workspace_bytes() const {
  return state_->depositor->workspace_bytes();
}

}  // namespace halobench::bench
