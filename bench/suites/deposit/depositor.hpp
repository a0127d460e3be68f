#pragma once

#include <functional>
#include <memory>

#include "halobench/deposit/hipace.hpp"
#include "suites/deposit/problem.hpp"

namespace halobench::bench {

/// One of the library's deposits, bound to its arrays.
struct Depositor {
  std::function<DepositCounts()> run;
  std::function<void()> bin{};  ///< none if the method has no binning
  std::function<std::int64_t()> workspace_bytes = [] { return 0; };
};

struct DepositArrays {
  const DepositProblem& problem;
  const DepositInputs& inputs;
  double* outputs;  ///< plane after plane
};

// They are in three files, as they are slow to compile and the last needs other flags.
Depositor make_global(const DepositArrays& arrays);
Depositor make_shared_tiles(const DepositArrays& arrays);
Depositor make_adaptive(const DepositArrays& arrays);
Depositor make_reproducible(const DepositArrays& arrays);

int largest_tile_size(const DepositProblem& problem);

/// Returns `use.template operator()<Physics, Order>()`, for the problem's kernel and shape.
/// The result is named, as icpx 2025 crashes when it has to deduce it.
template <class Result, int Order = 0, class Use>
Result with_physics(const DepositProblem& problem, Use use) {
  if constexpr (Order < max_shape_order) {
    if (problem.shape_order != Order) return with_physics<Result, Order + 1>(problem, use);
  }
  if (problem.kernel == DepositKernel::current)
    return use.template operator()<PlasmaCurrent, Order>();
  if (problem.is_explicit()) return use.template operator()<ExplicitSources, Order>();
  if (problem.kernel == DepositKernel::beam) return use.template operator()<BeamCurrentZ, Order>();
  return use.template operator()<BeamCurrentXY, Order>();
}

template <class Method, class Physics, class... Options>
Depositor bind_to(const DepositArrays& arrays, Options... options) {
  const ExecutionSpace space;
  const Slice slice = arrays.problem.slice();
  const auto method = std::make_shared<Method>(space, slice, Physics{}, options...);
  const Particles<3> particles = arrays.inputs.particles_in(arrays.inputs.arrays.data());
  Planes<Physics> planes;
  for (int o = 0; o < Physics::output_count; ++o)
    planes.outputs[o] = arrays.outputs + o * slice.plane_size();
  for (int f = 0; f < Physics::field_count; ++f)
    planes.fields[f] = arrays.inputs.fields.data() + f * slice.plane_size();
  Depositor depositor{
      [space, method, particles, planes] { return method->run(space, particles, planes); }};
  if constexpr (requires { &Method::bin; }) {
    depositor.bin = [space, method, particles] { method->bin(space, particles); };
    depositor.workspace_bytes = [method] { return method->workspace_bytes(); };
  }
  return depositor;
}

}  // namespace halobench::bench
