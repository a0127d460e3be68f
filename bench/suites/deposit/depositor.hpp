#pragma once

#include <memory>

#include "halobench/deposit/hipace.hpp"
#include "suites/deposit/inputs.hpp"

namespace halobench::bench {

/// One of the library's deposits, bound to its arrays.
class Depositor {
 public:
  virtual ~Depositor() = default;

  virtual DepositCounts run() = 0;
  /// Does nothing if the method has no binning.
  virtual void bin() = 0;
  [[nodiscard]] virtual std::int64_t workspace_bytes() const = 0;
};

struct DepositArrays {
  const DepositProblem& problem;
  const DepositInputs& inputs;
  double* outputs;  ///< plane after plane
};

// One file each: they are slow to compile, and the last needs other flags.
std::unique_ptr<Depositor> make_global(const DepositArrays& arrays);
std::unique_ptr<Depositor> make_shared_tiles(const DepositArrays& arrays);
std::unique_ptr<Depositor> make_adaptive(const DepositArrays& arrays);
std::unique_ptr<Depositor> make_reproducible(const DepositArrays& arrays);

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

template <class Method, class Physics>
class BoundDepositor final : public Depositor {
 public:
  template <class... Options>
  explicit BoundDepositor(const DepositArrays& arrays, Options... options)
      : method_(space_, arrays.problem.slice(), Physics{}, options...),
        particles_(arrays.inputs.particles_in(arrays.inputs.arrays.data())) {
    const std::int64_t plane = arrays.problem.slice().plane_size();
    for (int o = 0; o < Physics::output_count; ++o) planes_.outputs[o] = arrays.outputs + o * plane;
    for (int f = 0; f < Physics::field_count; ++f)
      planes_.fields[f] = arrays.inputs.fields.data() + f * plane;
  }

  DepositCounts run() override { return method_.run(space_, particles_, planes_); }

  void bin() override {
    if constexpr (has_bins) method_.bin(space_, particles_);
  }

  [[nodiscard]] std::int64_t workspace_bytes() const override {
    if constexpr (has_bins) {
      return method_.workspace_bytes();
    } else {
      return 0;
    }
  }

 private:
  static constexpr bool has_bins = requires { &Method::bin; };

  ExecutionSpace space_;
  Method method_;
  Particles<3> particles_;
  Planes<Physics> planes_;
};

}  // namespace halobench::bench
