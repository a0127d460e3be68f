#pragma once

#include <mpi.h>

#include <cstdint>
#include <initializer_list>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "halobench/grid/field.hpp"
#include "halobench/halo/options.hpp"
#include "halobench/phase_observer.hpp"

namespace halobench {

/// The fields of one call, in the plan's order: a field, `{ex, ey, ez}` or a range of `FieldPart`.
/// It refers to them, so use it only as an argument.
class FieldParts {
 public:
  FieldParts(const AnyField& field) : only_(field) {}
  FieldParts(const FieldPart& part) : only_(part) {}
  FieldParts(std::initializer_list<FieldPart> parts) : all_(parts.begin(), parts.size()) {}
  FieldParts(std::span<const FieldPart> parts) : all_(parts) {}
  FieldParts(const std::vector<FieldPart>& parts) : all_(parts) {}

  [[nodiscard]] std::span<const FieldPart> get() const {
    return only_ ? std::span(&*only_, 1) : all_;
  }

 private:
  std::optional<FieldPart> only_;
  std::span<const FieldPart> all_;
};

/// A ghost-cell fill or sum for every field, or group of fields, of one shape, wherever it is
/// stored. It owns its buffers and a duplicate of the communicator. Destroy it before Kokkos and
/// MPI are finalized; that waits for no other rank.
///
/// Calls are collective. Only the first on some fields allocates, and fences. Like a kernel, a call
/// is complete once `space` is fenced. Fence before moving a plan to another instance, and keep the
/// fields alive until then.
class HaloPlan {
 public:
  /// Collective. If it throws on one rank, it throws on all: InputError if the ranks' arguments
  /// differ.
  HaloPlan(const ExecutionSpace& space, const FieldShape& shape, MPI_Comm comm,
           const HaloOptions& options = {});
  /// For a group of one precision. It takes one launch for its local work and one message a peer.
  HaloPlan(const ExecutionSpace& space, const std::vector<HaloField>& fields, MPI_Comm comm,
           const HaloOptions& options = {});
  ~HaloPlan();
  HaloPlan(HaloPlan&&) noexcept;
  HaloPlan& operator=(HaloPlan&&) noexcept;

  void run(const ExecutionSpace& space, const FieldParts& fields,
           const PhaseObserver& observer = {}) {
    start(space, fields, observer);
    finish(space, observer);
  }

  /// Sends the messages and queues the local work. Until `finish`, leave alone the ghosts and the
  /// valid points that have a copy elsewhere; the rest may be used on `space`. Fields that do not
  /// suit the plan are an InputError, here or on a neighbouring rank.
  /// The phases are pack, send and local.
  void start(const ExecutionSpace& space, const FieldParts& fields,
             const PhaseObserver& observer = {});
  /// Queues the unpacking of each message as it arrives. Call it on the thread that started.
  /// The phases are wait and unpack; with an observer, all messages arrive before any is unpacked.
  void finish(const ExecutionSpace& space, const PhaseObserver& observer = {});

  /// The transport in use within this rank's node. `in_place` falls back to `shared` for a field
  /// that is not shared, and that to `direct` where there is nothing to share or no room.
  [[nodiscard]] Transport transport() const;
  /// The device memory of this rank's plan and buffers.
  [[nodiscard]] std::int64_t device_bytes() const;

 private:
  class State;
  /// Throws InputError if the plan was moved from.
  [[nodiscard]] State& state() const;

  std::unique_ptr<State> state_;
};

}  // namespace halobench
