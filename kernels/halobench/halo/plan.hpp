#pragma once

#include <mpi.h>

#include <cstdint>
#include <memory>

#include "halobench/grid/field.hpp"
#include "halobench/halo/options.hpp"
#include "halobench/phase_observer.hpp"

namespace halobench {

/// A ghost-cell fill or sum for every field of one shape. It owns its buffers and a duplicate of
/// the communicator. Destroying it is collective, and must come before Kokkos and MPI are
/// finalized.
///
/// Calls are collective and allocate nothing. Like a kernel, a call is complete once `space` is
/// fenced. Fence before moving a plan to another instance, and keep the field alive until then.
class HaloPlan {
 public:
  /// Collective. If it throws on one rank, it throws on all.
  HaloPlan(const ExecutionSpace& space, const FieldShape& shape, MPI_Comm comm,
           const HaloOptions& options = {});
  ~HaloPlan();
  HaloPlan(HaloPlan&&) noexcept;
  HaloPlan& operator=(HaloPlan&&) noexcept;

  void run(const ExecutionSpace& space, const Field& field, const PhaseObserver& observer = {}) {
    start(space, field, observer);
    finish(space, observer);
  }

  /// Sends the messages and queues the local work. Until `finish`, leave alone the ghosts and the
  /// valid points that have a copy elsewhere; the rest may be used on `space`.
  /// The phases are pack, send and local.
  void start(const ExecutionSpace& space, const Field& field, const PhaseObserver& observer = {});
  /// Waits for the messages and queues their unpacking. The phases are wait and unpack.
  void finish(const ExecutionSpace& space, const PhaseObserver& observer = {});

  /// The transport in use within this rank's node. `in_place` falls back to `shared` for a field
  /// that is not shared, and that to `direct` where there is nothing to share or no room.
  [[nodiscard]] Transport transport() const;
  /// The device memory of this rank's plan and buffers.
  [[nodiscard]] std::int64_t device_bytes() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace halobench
