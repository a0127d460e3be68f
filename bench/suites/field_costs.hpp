#pragma once

#include <algorithm>
#include <vector>

#include "core/suite.hpp"
#include "halobench/halo/census.hpp"

namespace halobench::bench {

/// A lower bound on a field over `cells` in boxes of up to `box_size`. It does not split the
/// domain.
inline double stored_bytes(const Index3& cells, const Index3& box_size, const FieldOptions& field) {
  double bytes = static_cast<double>(bytes_per_value(field.precision)) * field.ncomp;
  for (int axis = 0; axis < 3; ++axis) {
    const int boxes = (cells[axis] - 1) / box_size[axis] + 1;
    bytes *= cells[axis] + 2.0 * field.nghost[axis] * boxes;
  }
  return bytes;
}

/// One rank's fields, on one layout, and the most demanding of `methods` on them. Throws
/// InputError.
inline Footprint field_footprint(const std::vector<HaloField>& fields,
                                 const std::vector<HaloMethod>& methods,
                                 const HaloOptions& options = {}) {
  // The layout and the check's index, of which each rank has its own.
  constexpr std::int64_t bytes_per_box = 512;
  HaloCensus most;
  std::int64_t staging_bytes = 0;
  for (const HaloCensus& census : take_census(fields, options, methods)) {
    for (const auto figure : {&HaloCensus::device_bytes, &HaloCensus::host_bytes,
                              &HaloCensus::messages_sent, &HaloCensus::bytes_sent}) {
      most.*figure = std::max(most.*figure, census.*figure);
    }
    staging_bytes = std::max(staging_bytes, census.bytes_sent + census.bytes_received);
  }
  std::int64_t values = 0;
  std::int64_t field_bytes = 0;
  for (const HaloField& field : fields) {
    for (const int box : field.shape.local_boxes())
      values += field.shape.storage(box).points.volume() * field.shape.options().ncomp;
    field_bytes += field.shape.size() * field.shape.value_bytes();
  }
  const FieldShape& shape = fields.front().shape;
  const std::int64_t index_bytes =
      bytes_per_box * std::ssize(shape.layout().boxes()) * std::ssize(fields);
  return {.device_bytes = field_bytes + most.device_bytes + index_bytes,
          .host_bytes = most.host_bytes + index_bytes,
          .staging_bytes = staging_bytes,
          .boxes = std::ssize(shape.local_boxes()),
          .values = values,
          .peers = most.messages_sent,
          .message_bytes = most.bytes_sent};
}

/// A note for under the table if some ranks have no box. Collective.
inline std::vector<std::string> note_idle_ranks(const FieldShape& shape, const Ranks& ranks) {
  const auto idle = static_cast<long>(ranks.sum(shape.local_boxes().empty() ? 1.0 : 0.0));
  if (idle == 0) return {};
  const auto boxes = shape.layout().boxes().size();
  return {"Where the domain has " + std::to_string(boxes) + (boxes == 1 ? " box, " : " boxes, ") +
          std::to_string(idle) + " of " + std::to_string(ranks.size()) +
          (idle == 1 ? " ranks has" : " ranks have") + " no box and no work."};
}

}  // namespace halobench::bench
