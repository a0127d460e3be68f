#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "halobench/platform/workspace.hpp"

namespace halobench {

inline constexpr int max_binned_items = INT32_MAX - 4095;
inline constexpr int max_bins = 1 << 28;

/// docs/memory.md defines each.
enum class BinningMethod : std::uint8_t { serial, ticket, stable };

/// Device arrays. Bin b holds the items `order[starts[b]]` to `order[starts[b + 1] - 1]`. Items
/// whose key names no bin follow the last, from `starts[bins]` on.
struct Bins {
  const int* order = nullptr;
  const int* starts = nullptr;
};

/// Groups items by bin. But for `ticket`, a bin's items are in rising order, so a loop whose passes
/// depend on each other only within a bin can run a thread a bin, with the serial loop's result.
class Binner {
 public:
  explicit Binner(BinningMethod method = BinningMethod::stable) : method_(method) {}

  /// `keys` is a device array. The result is complete once `space` is fenced, and lasts until the
  /// next call. Throws InputError.
  Bins run(const ExecutionSpace& space, const int* keys, int count, int bins);

  /// On the device, the result included.
  [[nodiscard]] std::int64_t workspace_bytes() const {
    return order_.bytes() + starts_.bytes() + scratch_.bytes();
  }

 private:
  void sort_on_host(const ExecutionSpace& space, const std::uint32_t* keys, int count, int bins);
  void draw_tickets(const ExecutionSpace& space, const std::uint32_t* keys, int count, int bins);

  BinningMethod method_;
  Workspace<int> order_{"halobench::binning::order"};
  Workspace<int> starts_{"halobench::binning::starts"};
  Workspace<std::byte> scratch_{"halobench::binning::scratch"};
  HostCopy<std::uint32_t> host_keys_;
  HostCopy<int> host_order_;
  HostCopy<int> host_starts_;
  std::vector<std::byte> host_scratch_;
};

}  // namespace halobench
