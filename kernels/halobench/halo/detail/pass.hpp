#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "halobench/halo/detail/methods.hpp"
#include "halobench/halo/detail/operations.hpp"
#include "halobench/halo/detail/tile_schedule.hpp"
#include "halobench/halo/detail/warp_schedule.hpp"
#include "halobench/platform/spaces.hpp"

namespace halobench::detail {

struct Launch {
  const ExecutionSpace& space;
  const std::string& label;
  Operation operation;
  Arrays arrays;
};

struct TileBatches {
  const Tile* tiles;
  const std::int64_t* starts;
  std::int64_t count;
};

// The three launch shapes. None fences.

/// A thread for every few points. Additions are atomic.
void launch_warps(const Launch& launch, const Warp* warps, std::int64_t count, int rows_per_thread);

/// A team for each batch, with a barrier after each tile. Only for additions.
void launch_teams(const Launch& launch, const TileBatches& batches);

/// A CPU thread for each batch, row by row. Not defined in a GPU build.
void launch_rows(const Launch& launch, const TileBatches& batches);

/// One kernel's work, scheduled and on the device.
class Pass {
 public:
  Pass() = default;
  Pass(const ExecutionSpace& space, std::string label, KernelWork kernel, int ncomp,
       const HaloOptions& options);

  /// At most one kernel; no fence.
  void run(const ExecutionSpace& space, double* field, double* buffer) const;

  [[nodiscard]] std::int64_t device_bytes() const;

 private:
  std::string label_;
  Operation operation_ = Operation::copy;
  int ncomp_ = 1;
  Schedule schedule_{};
  int rows_per_thread_ = 0;
  DeviceArray<Operand> operands_;
  DeviceArray<std::int64_t> component_strides_;
  // Either warps, or tiles in batches.
  DeviceArray<Warp> warps_;
  DeviceArray<Tile> tiles_;
  DeviceArray<std::int64_t> batch_starts_;
};

/// One rank's plan, apart from its messages: the passes on the device, and their scratch buffer.
class Launches {
 public:
  Launches(const ExecutionSpace& space, const FieldShape& shape, const HaloOptions& options,
           const Routes& routes);

  void pack(const ExecutionSpace& space, double* field, double* buffer) const {
    pack_.run(space, field, buffer);
  }
  void run_local(const ExecutionSpace& space, double* field) const;
  void unpack(const ExecutionSpace& space, double* field, double* buffer) const {
    unpack_.run(space, field, buffer);
  }

  [[nodiscard]] std::int64_t device_bytes() const;

 private:
  Pass pack_;
  std::vector<Pass> local_;
  Pass unpack_;
  DeviceArray<double> scratch_;
  bool copies_field_ = false;
};

}  // namespace halobench::detail
