#pragma once

#include "halobench/deposit/detail/slice/direct.hpp"
#include "halobench/platform/launch.hpp"

namespace halobench {

/// The published baseline: a thread for each particle, and atomic adds to the grid.
template <DepositPhysics Physics, int Order = 2>
class GlobalDeposit {
 public:
  /// Throws InputError.
  GlobalDeposit(const ExecutionSpace& space, const Slice& slice, const Physics& physics = {})
      : calls_(space, slice, physics) {}

  /// Fences `space`.
  DepositCounts run(const ExecutionSpace& space, const ParticlesOf<Physics>& particles,
                    const Planes<Physics>& planes) {
    const ToolRegion region("halobench::deposit::global");
    detail::require_atomic_adds(planes);
    const auto sources = calls_.begin(space, particles);
    Kokkos::parallel_for("halobench::deposit::global::add", Range(space, 0, particles.count),
                         detail::AtomicStencils<Physics, Order>{sources, planes});
    return calls_.end(space, sources);
  }

 private:
  detail::Calls<Physics, Order, GlobalDeposit> calls_;
};

}  // namespace halobench
