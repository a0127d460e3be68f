#include "halobench/halo/detail/group.hpp"

#include <algorithm>

#include "halobench/input_error.hpp"

namespace halobench::detail {

Group make_group(std::span<const HaloField> fields, const HaloOptions& options) {
  const bool reaches_partners =
      is_in_place(options) &&
      std::ranges::all_of(fields, [](const HaloField& field) { return field.shape.is_shared(); });
  Group group;
  for (const auto& [shape, active_nghost, dst_nghost] : fields) {
    group.push_back({reaches_partners ? shape : shape.own_part(),
                     active_nghost.value_or(options.active_nghost.value_or(shape.options().nghost)),
                     dst_nghost.value_or(options.dst_nghost)});
  }
  return group;
}

void require_valid(const Group& group, const HaloOptions& options) {
  if (group.empty()) throw InputError("fields: there are none; give one or more");
  for (const PlannedField& field : group) {
    HaloOptions own = options;
    own.active_nghost = field.active_nghost;
    own.dst_nghost = field.dst_nghost;
    require_valid(own, field.shape.options().nghost);
    if (field.shape.options().precision != group.front().shape.options().precision) {
      throw InputError("fields: they differ in precision; build a plan for each precision");
    }
  }
}

AxisOrder axis_order_of(const Group& group) {
  for (const PlannedField& field : group) {
    if (!field.shape.is_borrowed() || field.shape.local_boxes().empty()) continue;
    const BoxStorage& storage = field.shape.storage(field.shape.local_boxes().front());
    const std::array axes{0, 1, 2};
    return {std::ranges::min(axes, {}, [&](int axis) {
      return std::pair(storage.points.extent()[axis] == 1, storage.strides()[axis]);
    })};
  }
  return {};
}

}  // namespace halobench::detail
