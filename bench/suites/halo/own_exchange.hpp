#pragma once

#include <cstdint>
#include <memory>

#include "core/ranks.hpp"
#include "halobench/halo/options.hpp"
#include "suites/halo/exchange.hpp"

namespace halobench::bench {

/// The library's fill or sum on a new field, and what its plan cost the worst-off rank.
struct OwnExchange {
  std::unique_ptr<Exchange> exchange;
  FieldShape shape;  ///< says which boxes of other ranks the field reaches
  double plan_seconds;
  std::int64_t plan_bytes;
  Transport transport;
};

/// Collective.
OwnExchange make_own_exchange(const FieldShape& shape, const HaloOptions& options, bool is_borrowed,
                              const Ranks& ranks);

}  // namespace halobench::bench
