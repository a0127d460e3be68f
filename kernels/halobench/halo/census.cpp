#include "halobench/halo/census.hpp"

#include "halobench/halo/detail/methods.hpp"
#include "halobench/halo/detail/transfers.hpp"
#include "halobench/halo/detail/warp_schedule.hpp"

namespace halobench {

namespace {

HaloCensus count(const FieldShape& shape, const HaloOptions& options,
                 const detail::Routes& routes) {
  constexpr std::int64_t value_bytes = sizeof(double);
  constexpr std::int64_t plan_bytes_per_overlap = 320;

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

}  // namespace

HaloCensus take_census(const FieldShape& shape, const HaloOptions& options) {
  return take_census(shape, options, {options.method}).front();
}

std::vector<HaloCensus> take_census(const FieldShape& shape, HaloOptions options,
                                    const std::vector<HaloMethod>& methods) {
  std::vector<HaloCensus> censuses;
  detail::Routes routes;
  bool were_sums_routes = false;
  for (const HaloMethod method : methods) {
    options.method = method;
    // All sums have the same routes, unless one works on other ranks' boxes in place.
    const FieldShape reached = is_in_place(options) ? shape : shape.own_part();
    const bool has_sums_routes =
        is_sum(method) && !shape.is_borrowed() && reached == shape.own_part();
    if (!has_sums_routes || !were_sums_routes) routes = detail::find_routes(reached, options);
    were_sums_routes = has_sums_routes;
    censuses.push_back(count(shape, options, routes));
  }
  return censuses;
}

}  // namespace halobench
