#pragma once

#include <cstdint>
#include <vector>

#include "halobench/grid/field_shape.hpp"
#include "halobench/halo/options.hpp"

namespace halobench {

/// What a plan would move and hold on one rank.
struct HaloCensus {
  std::int64_t overlaps = 0;  ///< regions that local boxes take from other boxes or images
  std::int64_t values = 0;    ///< in those regions
  std::int64_t messages_sent = 0;
  std::int64_t bytes_sent = 0;
  std::int64_t bytes_received = 0;
  std::int64_t device_bytes = 0;  ///< buffers exactly; the plan by a generous estimate
  std::int64_t host_bytes = 0;    ///< needed while planning, by a generous estimate
};

/// Allocates no field or buffer, and needs neither MPI nor Kokkos started. Throws InputError.
HaloCensus take_census(const FieldShape& shape, const HaloOptions& options);

/// The same for a group, and each of `methods`. It finds their routes once, if they have the same.
std::vector<HaloCensus> take_census(const std::vector<HaloField>& fields, HaloOptions options,
                                    const std::vector<HaloMethod>& methods);

}  // namespace halobench
