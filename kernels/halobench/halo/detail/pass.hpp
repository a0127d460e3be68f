#pragma once

#include <cstdint>
#include <string>

#include "halobench/halo/detail/methods.hpp"
#include "halobench/halo/detail/tile_schedule.hpp"
#include "halobench/halo/detail/warp_schedule.hpp"
#include "halobench/platform/spaces.hpp"

namespace halobench::detail {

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

}  // namespace halobench::detail
