#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "core/ranks.hpp"
#include "core/suite.hpp"
#include "halobench/platform/vendor.hpp"

namespace halobench::bench {

/// The memory that was free when the run began. Every member but `fair_share` is collective.
class MemoryBudget {
 public:
  MemoryBudget(const Ranks& world, const Ranks& node, std::optional<Gpu> gpu, int threads);

  /// Throws InputError on all ranks if the whole job's devices hold less than `bytes`.
  void require_in_total(double bytes, const std::string& mend) const;
  /// Throws InputError on all ranks if some node, GPU or process lacks room for its ranks' needs.
  void require(const Footprint& needs, const std::string& mend) const;

  /// Device bytes for this rank, if those that share the device take equal parts.
  [[nodiscard]] std::int64_t fair_share() const { return fair_share_; }

 private:
  /// The sum of `bytes` over the ranks that use this rank's device.
  [[nodiscard]] double sum_over_device(double bytes) const;

  const Ranks& world_;
  const Ranks& node_;
  std::optional<Gpu> gpu_;
  double node_bytes_;
  double process_bytes_;
  std::int64_t fair_share_;
};

}  // namespace halobench::bench
