#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "halobench/deposit/detail/boxes/method.hpp"
#include "halobench/grid/detail/agreement.hpp"
#include "halobench/input_error.hpp"
#include "halobench/platform/fingerprint.hpp"

namespace halobench::detail {

/// What reached no valid point, on this rank.
struct BoxLosses {
  std::int64_t rejected = 0;
  double rejected_weight = 0;
  std::array<double, max_components> outside{};
};

/// Throws InputError on every rank unless all agree in the shape, in the options that every deposit
/// into boxes has, and in the `others`.
template <class Options>
void require_common_options(const FieldShape& shape, MPI_Comm comm, const Options& options,
                            std::vector<CommonArgument> others) {
  others.insert(others.begin(), {{"method", Fingerprint::of(options.method)},
                                 {"shape_order", Fingerprint::of(options.shape_order)},
                                 {"lo", Fingerprint::of(options.lo)},
                                 {"hi", Fingerprint::of(options.hi)},
                                 {"sum_boundary", Fingerprint::of(options.sum_boundary)}});
  require_common_shapes(comm, {&shape}, others);
}

/// A grid, and the method that deposits into it. `MeshDeposit` and `YeeDeposit` are its fronts.
class BoxDeposit {
 public:
  /// `make_method(grid)` gives the method. Collective.
  template <class MakeMethod>
  BoxDeposit(const ExecutionSpace& space, BoxSetup setup, MPI_Comm comm, MakeMethod make_method)
      : grid_(space, std::move(setup), comm) {
    succeed_or_throw_together(comm, [&] { method_ = make_method(grid_); });
  }

  /// Throws InputError if the front that holds `deposit` was moved from.
  static BoxDeposit& held_by(const std::unique_ptr<BoxDeposit>& deposit) {
    if (!deposit) throw InputError("deposit: it was moved from; use the one that it was moved to");
    return *deposit;
  }

  /// Collective. Throws InputError on every rank if the arguments of any do not fit. Fences.
  BoxLosses run(const ExecutionSpace& space, const BoxParticles& particles,
                std::span<const Field* const> fields) {
    succeed_or_throw_together(grid_.comm(), [&] {
      require_particle_count(particles.basic.count);
      grid_.bind(space, fields);
    });
    const std::int64_t rejected = method_->run(space, particles);
    return {rejected, rejected > 0 ? method_->rejected_weight(space, particles) : 0,
            grid_.sum_outside(space)};
  }

  [[nodiscard]] std::int64_t bytes() const { return grid_.bytes() + method_->bytes(); }

 private:
  BoxGrid grid_;
  std::unique_ptr<BoxMethod> method_;
};

}  // namespace halobench::detail
