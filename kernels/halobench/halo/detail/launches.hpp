#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "halobench/halo/detail/pass.hpp"

namespace halobench::detail {

/// Where one field of a call is, and which of its components take part.
struct FieldUse {
  FieldShape shape;
  std::int64_t distance = 0;  ///< of its origin from that of the call, in values
  int first = 0;
  int count = 1;

  /// `box` must be in reach. Its component 0 is then `first`.
  [[nodiscard]] BoxStorage storage(int box) const {
    BoxStorage moved = shape.storage(box);
    moved.offset += distance + first * moved.component_stride;
    return moved;
  }
};

/// All passes' operands for the fields of one call.
struct BoundLaunches {
  BoundPass pack;
  std::vector<BoundPass> local;
  BoundPass unpack;
  std::vector<std::int64_t> sent_bytes;  ///< of each message

  [[nodiscard]] std::int64_t device_bytes() const;
};

/// One rank's plan, apart from its messages: the passes on the device, and their scratch buffer.
class Launches {
 public:
  Launches(const ExecutionSpace& space, Group group, const HaloOptions& options,
           const Routes& routes, AxisOrder order);

  /// `uses` must be like the group's fields. Throws InputError if they are stored in a way that the
  /// plan cannot serve. Fences.
  [[nodiscard]] BoundLaunches bind(const ExecutionSpace& space,
                                   std::span<const FieldUse> uses) const;

  void pack(const ExecutionSpace& space, const BoundLaunches& bound, FieldOrigin fields,
            void* buffer) const {
    pack_.run(space, bound.pack, fields, buffer);
  }
  void run_local(const ExecutionSpace& space, const BoundLaunches& bound, FieldOrigin fields) const;
  /// Runs some parts of `MethodKernels::unpack`.
  void unpack(const ExecutionSpace& space, const BoundLaunches& bound, FieldOrigin fields,
              void* buffer, int first, int end) const {
    unpack_.run(space, bound.unpack, fields, buffer, first, end);
  }

  [[nodiscard]] std::int64_t device_bytes() const;

 private:
  [[nodiscard]] BoundStore bind_box(const Store& store, const FieldUse& use) const;
  [[nodiscard]] BoundStore bind_buffer(const Store& store, std::span<const FieldUse> uses) const;
  /// How many points of `field` lie in the message, or the scratch buffer, that holds `store`.
  [[nodiscard]] std::int64_t points_beside(const Store& store, int field) const;

  Group group_;
  AxisOrder order_;
  MessageLists<> messages_;
  std::vector<MessageLists<std::int64_t>> message_points_;  ///< of each field
  std::vector<std::int64_t> scratch_points_;
  std::vector<Store> stores_;
  Pass pack_;
  std::vector<Pass> local_;
  Pass unpack_;
  DeviceArray<std::byte> scratch_;
};

}  // namespace halobench::detail
