#pragma once

#include <cstdint>
#include <vector>

#include "halobench/halo/detail/regions.hpp"
#include "halobench/halo/detail/transfers.hpp"

namespace halobench::detail {

enum class Operation : std::uint8_t {
  zero,            ///< the one operand
  copy,            ///< the first operand to the second
  add,             ///< the first to the second, in any order; targets may overlap
  add_in_order,    ///< the same, region after region
  gather,          ///< the sum of all operands, first to last, to those that are `Role::written`
  gather_and_add,  ///< the same, where some may be `Role::added_to`
};

/// The work of one kernel. A launch takes all of its parts, or some that follow each other.
struct KernelWork {
  Operation operation = Operation::copy;
  int fields = 1;
  std::vector<RegionList> segments;  ///< by part, then by field

  RegionList& segment(int part, int field) {
    return segments[static_cast<std::size_t>(part) * fields + field];
  }
};

/// A method as kernels. Operands outside the fields are in the buffer named here.
struct MethodKernels {
  std::vector<Store> stores;
  KernelWork pack;                ///< send buffer
  std::vector<KernelWork> local;  ///< scratch buffer; runs while the messages travel
  /// Receive buffer. Part 0 works on partners' boxes, and needs no message. Part 1 + n needs
  /// message n alone, and the last part all.
  KernelWork unpack;
};

MethodKernels plan_kernels(const Group& group, const HaloOptions& options, const Routes& routes,
                           AxisOrder order);

/// The points of a field in the scratch buffer.
std::int64_t scratch_points(const FieldShape& shape, HaloMethod method, const FieldRoutes& routes);

}  // namespace halobench::detail
