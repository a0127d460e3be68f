#pragma once

#include "halobench/deposit/detail/direct.hpp"
#include "halobench/platform/tool_region.hpp"

namespace halobench {

/// The published baseline: a thread for each particle, and atomic adds to the grid.
template <class Physics, int Order = 2>
class GlobalDeposit {
 public:
  /// Throws InputError.
  GlobalDeposit(const ExecutionSpace& space, const Slice& slice, const Physics& physics = {})
      : calls_(space, slice, physics) {}

  /// Fences `space`.
  DepositCounts run(const ExecutionSpace& space, const ParticlesOf<Physics>& particles,
                    const Planes<Physics>& planes) {
    const ToolRegion region("halobench::deposit::global");
    const auto sources = calls_.begin(space, particles);
    Kokkos::parallel_for("halobench::deposit::global::add", Range(space, 0, particles.count),
                         Kernel{sources, planes});
    return calls_.end(space, sources);
  }

  struct Kernel {
    detail::Sources<Physics> sources;
    Planes<Physics> planes;

    KOKKOS_FUNCTION void operator()(int particle) const {
      detail::DirectStencil<Physics, Order>::template deposit<true>(sources, particle, planes,
                                                                    sources.locator.stored[0]);
    }
  };

 private:
  detail::Calls<Physics, Order, GlobalDeposit> calls_;
};

}  // namespace halobench
