#include "halobench/grid/field_shape.hpp"

#include <string>
#include <utility>

#include "halobench/input_error.hpp"

namespace halobench {
namespace {

constexpr int bytes_per_sector = 32;  // the least that a GPU moves

// Plane strides are kept in 32 bits, and byte counts in 63.
constexpr double max_plane_points = 0x1p31;
constexpr double max_field_values = 0x1p56;

std::int64_t round_up(std::int64_t value, int multiple) {
  return (value + multiple - 1) / multiple * multiple;
}

/// Centres each row in whole sectors, so that the ends of two rows, with their ghosts, span the
/// fewest lines. Rows too short to repay the padding stay dense.
BoxStorage padded(const Box& points, std::int64_t start, int value_bytes) {
  const Index3 n = points.extent();
  const std::int64_t aligned_row = round_up(n[0], bytes_per_sector / value_bytes);
  const std::int64_t row = 8 * (aligned_row - n[0]) <= n[0] ? aligned_row : n[0];
  return {points, start + (row - n[0]) / 2, row, row * n[1], row * n[1] * n[2]};
}

}  // namespace

BoxStorage BoxStorage::dense(const Box& points, std::int64_t offset) {
  const Index3 n = points.extent();
  return {points, offset, n[0], std::int64_t{n[0]} * n[1], points.volume()};
}

FieldShape::FieldShape(std::shared_ptr<const Layout> layout, int rank, const FieldOptions& options)
    : layout_(std::move(layout)), options_(options), rank_(rank) {
  for (int axis = 0; axis < 3; ++axis) nodal_[axis] = options.nodal[axis] ? 1 : 0;
  require_indexable();
  StoredBoxes stored;
  for (const int box : local_boxes()) {
    const Box points = valid(box).grown(options.nghost);
    const std::int64_t start = round_up(size_, bytes_per_line / value_bytes());
    const BoxStorage storage =
        options.padding ? padded(points, start, value_bytes()) : BoxStorage::dense(points, start);
    size_ = storage.offset + storage.component_stride * options.ncomp;
    stored[box] = storage;
  }
  stored_ = std::make_shared<const StoredBoxes>(std::move(stored));
}

void FieldShape::require_indexable() const {
  if (std::ranges::min(options_.nghost) < 0 || std::ranges::max(options_.nghost) > max_nghost) {
    throw InputError("nghost: " + to_string(options_.nghost) + " is impossible; use 0 to " +
                     std::to_string(max_nghost));
  }
  if (options_.ncomp < 1 || options_.ncomp > max_ncomp) {
    throw InputError("ncomp: " + std::to_string(options_.ncomp) + " is impossible; use 1 to " +
                     std::to_string(max_ncomp));
  }
  for (int axis = layout_->domain().dimensions(); axis < 3; ++axis) {
    if (options_.nghost[axis] == 0 && !options_.nodal[axis]) continue;
    throw InputError(std::string(options_.nodal[axis] ? "nodal" : "nghost") +
                     ": it has more directions than the domain; leave those out");
  }
  double values = 0;
  for (int box = 0; box < std::ssize(layout_->boxes()); ++box) {
    const Index3 n = valid(box).grown(options_.nghost).extent();
    const double plane = static_cast<double>(n[0]) * n[1];
    if (plane > max_plane_points) {
      throw InputError("max_grid_size: an x-y plane of box " + std::to_string(box) +
                       " overflows an index, with over 2^31 points; use smaller boxes");
    }
    values += plane * n[2] * options_.ncomp;
  }
  if (values > max_field_values) {
    throw InputError("n_cell: the field overflows an index, with over 2^56 values; lower it");
  }
}

FieldShape FieldShape::with_components(int ncomp) const {
  FieldOptions changed = options_;
  changed.ncomp = ncomp;
  return with_options(changed);
}

FieldShape FieldShape::with_precision(Precision precision) const {
  FieldOptions changed = options_;
  changed.precision = precision;
  return with_options(changed);
}

Box FieldShape::valid(int box) const {
  const Box& cells = layout_->boxes()[box];
  return {cells.lo, cells.hi + nodal_};
}

FieldShape FieldShape::borrowed(StoredBoxes stored) const {
  FieldShape moved = own_part();
  moved.stored_ = std::make_shared<const StoredBoxes>(std::move(stored));
  moved.is_borrowed_ = true;
  moved.size_ = 0;
  return moved;
}

FieldShape FieldShape::shared(StoredBoxes stored) const {
  FieldShape moved = *this;
  moved.stored_ = std::make_shared<const StoredBoxes>(std::move(stored));
  moved.is_shared_ = true;
  return moved;
}

FieldShape FieldShape::own_part() const {
  return is_shared_ ? with_options(options_) : *this;
}

}  // namespace halobench
