#pragma once

#include <cstdint>
#include <vector>

#include "halobench/halo/detail/regions.hpp"
#include "halobench/halo/detail/transfers.hpp"

namespace halobench::detail {

enum class Operation : std::uint8_t {
  zero,          ///< the one operand
  copy,          ///< the first operand to the second
  add,           ///< the first to the second, in any order; targets may overlap
  add_in_order,  ///< the same, region after region
  gather,        ///< the sum of all operands, first to last, to those marked written
};

/// One kernel launch.
struct KernelWork {
  Operation operation = Operation::copy;
  RegionList work;
};

/// A method as kernel launches. Operands outside the field are in the buffer named here.
struct MethodKernels {
  KernelWork pack;                ///< send buffer
  std::vector<KernelWork> local;  ///< scratch buffer; runs while the messages travel
  KernelWork unpack;              ///< receive buffer
  /// The scratch buffer takes a copy of the whole field before the local kernels.
  bool copies_field = false;
};

MethodKernels plan_kernels(const FieldShape& shape, const HaloOptions& options,
                           const Routes& routes);

/// Doubles in the scratch buffer.
std::int64_t scratch_size(const FieldShape& shape, HaloMethod method, const Routes& routes);

}  // namespace halobench::detail
