#pragma once

#include <cstdint>
#include <optional>
#include <utility>

#include "halobench/grid/field_shape.hpp"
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

/// They must be the same on every rank.
struct HaloOptions {
  HaloMethod method = HaloMethod::sum_gather;
  /// A sum also writes the ghosts this near to their box. At most the field's `nghost`.
  Index3 dst_nghost{};

  /// Longer messages travel in pieces, as MPI counts are ints.
  int max_message_bytes = 1 << 30;
  /// `datatype` is only for fills, and `in_place` for fills and `sum_gather`.
  Transport transport = Transport::automatic;
  /// Without it, the device's own.
  std::optional<Schedule> schedule{};
  HaloTuning tuning{};

  /// The ghost layers that a fill writes, or that a sum reads. Without it, all of the field's.
  std::optional<Index3> active_nghost{};
};

/// One field of a group that a plan exchanges in one call. A width that is left out is that of the
/// plan's options.
struct HaloField {
  HaloField(FieldShape field_shape, std::optional<Index3> active = {},
            std::optional<Index3> dst = {})
      : shape(std::move(field_shape)), active_nghost(active), dst_nghost(dst) {}

  FieldShape shape;
  std::optional<Index3> active_nghost;
  std::optional<Index3> dst_nghost;
};

/// Why the method cannot use the transport; null if it can.
const char* mismatch(HaloMethod method, Transport transport);

/// Whether, given a shared field, a plan works on its node's boxes directly.
bool is_in_place(const HaloOptions& options);

/// Throws InputError unless the options suit a field with `nghost` ghosts.
void require_valid(const HaloOptions& options, const Index3& nghost);

}  // namespace halobench
