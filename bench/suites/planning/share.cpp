#include "suites/planning/share.hpp"

#include "halobench/halo/detail/launches.hpp"
#include "suites/hash.hpp"

namespace halobench::bench {

PlannedShare plan_one_share(const PlannedJob& job, HaloMethod method) {
  Index3 n_cell{};
  for (int axis = 0; axis < 3; ++axis) n_cell[axis] = job.boxes[axis] * job.box_size[axis];
  const auto layout =
      std::make_shared<const Layout>(Domain{n_cell}, split_domain(n_cell, job.box_size), job.ranks);
  const int rank = layout->rank_of(static_cast<int>(layout->boxes().size() / 2));
  const FieldShape shape(layout, rank, {job.nghost});
  const detail::Routes routes = detail::find_routes(shape, {method});
  const detail::Launches launches(ExecutionSpace(), shape, {method}, routes);

  PlannedShare share{std::ssize(shape.local_boxes()), std::ssize(routes.messages.sends)};
  for (const auto& transfer : routes.incoming) share.values_in += transfer.region.volume();
  for (const auto& message : routes.messages.sends) share.values_sent += message.size;
  for (const auto& message : routes.messages.receives) share.values_received += message.size;
  for (const auto& message : routes.messages.sends)
    share.digest += hash_of(message.peer, message.size);
  share.plan_bytes = launches.device_bytes();
  return share;
}

}  // namespace halobench::bench
