#pragma once

#include <cstdint>
#include <optional>

#include "halobench/grid/box.hpp"
#include "halobench/messages/transport.hpp"
#include "halobench/platform/tuning.hpp"

namespace halobench {

/// docs/halo.md defines each.
enum class HaloMethod : std::uint8_t {
  fill,
  fill_sync,
  sum_old,
  sum_atomic,
  sum_deterministic,
  sum_gather,
};

constexpr bool is_sum(HaloMethod method) {
  return method != HaloMethod::fill && method != HaloMethod::fill_sync;
}

struct HaloOptions {
  HaloMethod method = HaloMethod::sum_gather;
  /// A sum also writes the ghosts this near to their box. At most the field's `nghost`.
  Index3 dst_nghost{};

  /// Longer messages travel in pieces, as MPI counts are ints. The same on every rank.
  int max_message_bytes = 1 << 30;
  /// It must be the same on every rank. `datatype` is only for fills, and `in_place` for fills and
  /// `sum_gather`.
  Transport transport = Transport::automatic;
  /// Without it, the device's own.
  std::optional<Schedule> schedule{};
  /// The same on every rank.
  HaloTuning tuning{};
};

/// Why the method cannot use the transport; null if it can.
const char* mismatch(HaloMethod method, Transport transport);

/// Whether, given a shared field, a plan works on its node's boxes directly.
bool is_in_place(const HaloOptions& options);

/// Throws InputError unless the options suit a field with `nghost` ghosts.
void require_valid(const HaloOptions& options, const Index3& nghost);

}  // namespace halobench
