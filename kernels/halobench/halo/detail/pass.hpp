#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "halobench/halo/detail/launch.hpp"

namespace halobench::detail {

/// Where a store is in one call. Its axes are in memory order.
struct BoundStore {
  std::int64_t offset = 0;
  std::array<std::int64_t, 3> strides{};
  std::int64_t component_stride = 0;
  int components = 1;
  bool is_in_buffer = false;
};

/// A pass's operands for the fields of one call.
struct BoundPass {
  DeviceArray<Operand> operands;
  DeviceArray<OperandStrides> strides;
  int components = 1;
  bool has_column_strides = false;

  [[nodiscard]] std::int64_t device_bytes() const { return bytes_of(operands) + bytes_of(strides); }
};

/// One kernel's work, scheduled and on the device. It holds no address.
class Pass {
 public:
  Pass() = default;
  Pass(const ExecutionSpace& space, std::string label, KernelWork kernel, Precision precision,
       const HaloOptions& options);

  /// Fences.
  [[nodiscard]] BoundPass bind(const ExecutionSpace& space,
                               std::span<const BoundStore> stores) const;

  /// Runs the parts from `first` to before `end`, in at most one kernel. No fence.
  void run(const ExecutionSpace& space, const BoundPass& bound, FieldOrigin fields, void* buffer,
           int first = 0, int end = 1) const;

  [[nodiscard]] std::int64_t device_bytes() const;

 private:
  std::string label_;
  Operation operation_ = Operation::copy;
  Precision precision_{};
  std::size_t fields_ = 1;
  Schedule schedule_{};
  int rows_per_thread_ = 0;
  std::vector<PlannedOperand> operands_;
  // Either warps, or tiles in batches.
  DeviceArray<Warp> warps_;
  DeviceArray<Tile> tiles_;
  DeviceArray<std::int64_t> batch_starts_;
  std::vector<std::int64_t> segment_starts_{0};  ///< in warps or batches; and last, the end
  std::vector<std::int64_t> lines_before_{0};    ///< that the tiles before each of those touch
};

}  // namespace halobench::detail
