#include "halobench/halo/census.hpp"

#include "halobench/halo/detail/methods.hpp"
#include "halobench/halo/detail/transfers.hpp"
#include "halobench/halo/detail/warp_schedule.hpp"

namespace halobench {

HaloCensus take_census(const FieldShape& shape, const HaloOptions& options) {
  constexpr std::int64_t value_bytes = sizeof(double);
  constexpr std::int64_t plan_bytes_per_overlap = 320;

  const detail::Routes routes =
      detail::find_routes(is_in_place(options) ? shape : shape.own_part(), options);
  const int ncomp = shape.options().ncomp;
  HaloCensus census;
  census.overlaps = std::ssize(routes.incoming);
  for (const auto& transfer : routes.incoming) census.values += transfer.region.volume() * ncomp;
  census.messages_sent = std::ssize(routes.messages.sends);
  for (const auto& message : routes.messages.sends) census.bytes_sent += value_bytes * message.size;
  for (const auto& message : routes.messages.receives)
    census.bytes_received += value_bytes * message.size;

  const std::int64_t sent = detail::buffer_size(routes.messages.sends);
  const std::int64_t scratch = detail::scratch_size(shape, options.method, routes);
  const std::int64_t scheduled_points = (census.values + sent + 2 * scratch) / ncomp;
  const int points_per_warp = detail::Warp::size * options.tuning.rows_per_thread;
  const std::int64_t plan_bytes =
      plan_bytes_per_overlap * (census.overlaps + std::ssize(routes.outgoing)) +
      scheduled_points / points_per_warp * std::int64_t{sizeof(detail::Warp)};
  census.device_bytes =
      plan_bytes + value_bytes * (sent + detail::buffer_size(routes.messages.receives) + scratch);
  census.host_bytes = 2 * plan_bytes;
  return census;
}

}  // namespace halobench
