#include "halobench/halo/census.hpp"

#include <numeric>

#include "halobench/halo/detail/methods.hpp"
#include "halobench/halo/detail/transfers.hpp"
#include "halobench/halo/detail/warp_schedule.hpp"

namespace halobench {

namespace {

HaloCensus count(const detail::Group& group, const HaloOptions& options,
                 const detail::Routes& routes) {
  constexpr std::int64_t plan_bytes_per_overlap = 320;
  const int points_per_warp = detail::Warp::size * options.tuning.rows_per_thread;

  HaloCensus census;
  std::int64_t plan_bytes = 0;
  for (std::size_t field = 0; field < group.size(); ++field) {
    const FieldShape& shape = group[field].shape;
    const auto& [incoming, outgoing, message_points] = routes.fields[field];
    std::int64_t points = 0;
    for (const auto& transfer : incoming) points += transfer.region.volume();
    census.overlaps += std::ssize(incoming);
    census.values += points * shape.options().ncomp;

    const std::int64_t scratch =
        detail::scratch_points(shape, options.method, routes.fields[field]);
    census.device_bytes += scratch * shape.options().ncomp * shape.value_bytes();
    points += 3 * scratch + std::reduce(message_points.sends.begin(), message_points.sends.end());
    plan_bytes += plan_bytes_per_overlap * (std::ssize(incoming) + std::ssize(outgoing)) +
                  points / points_per_warp * std::int64_t{sizeof(detail::Warp)};
  }
  census.messages_sent = std::ssize(routes.messages.sends);
  for (const auto& message : routes.messages.sends) census.bytes_sent += message.size;
  for (const auto& message : routes.messages.receives) census.bytes_received += message.size;
  census.device_bytes += plan_bytes + detail::buffer_size(routes.messages.sends) +
                         detail::buffer_size(routes.messages.receives);
  census.host_bytes = 2 * plan_bytes;
  return census;
}

}  // namespace

HaloCensus take_census(const FieldShape& shape, const HaloOptions& options) {
  return take_census({shape}, options, {options.method}).front();
}

std::vector<HaloCensus> take_census(const std::vector<HaloField>& fields, HaloOptions options,
                                    const std::vector<HaloMethod>& methods) {
  std::vector<HaloCensus> censuses;
  detail::Routes routes;
  bool were_sums_routes = false;
  for (const HaloMethod method : methods) {
    options.method = method;
    const detail::Group group = detail::make_group(fields, options);
    // All sums have the same routes, unless one works on other ranks' boxes in place.
    const bool has_sums_routes =
        is_sum(method) && !group.empty() && !group.front().shape.is_shared();
    if (!has_sums_routes || !were_sums_routes) routes = detail::find_routes(group, options);
    were_sums_routes = has_sums_routes;
    censuses.push_back(count(group, options, routes));
  }
  return censuses;
}

}  // namespace halobench
