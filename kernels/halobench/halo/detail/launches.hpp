#pragma once

#include <cstdint>
#include <vector>

#include "halobench/halo/detail/pass.hpp"

namespace halobench::detail {

/// All of one rank's plan but its messages: the passes, on the device, and their scratch.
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
