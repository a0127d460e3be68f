#include "halobench/deposit/detail/boxes/grid.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "halobench/input_error.hpp"
#include "halobench/platform/communicator.hpp"
#include "halobench/platform/vendor_memory.hpp"

namespace halobench::detail {
namespace {

Kokkos::Array<int, 3> for_device(const Index3& index) {
  return {index[0], index[1], index[2]};
}

MeshAxis make_axis(const Domain& domain, const BoxSetup& setup, int axis) {
  const double lo = setup.lo[axis];
  const double hi = setup.hi[axis];
  const int cells = domain.n_cell[axis];
  require_extent(lo, hi, cells);
  const double inverse_cell_size = cells / (hi - lo);
  if (!domain.periodic[axis]) return {lo, inverse_cell_size, lo, hi, std::nextafter(cells, 0.0)};
  constexpr int past_any_ghost = max_nghost + 1;
  const double margin = past_any_ghost / inverse_cell_size;
  return {lo, inverse_cell_size, lo - margin, hi + margin, 1.0 * cells + past_any_ghost};
}

/// The offsets of component c count from `starts[c]`.
DeviceArray<StoredBox> upload_storage(const ExecutionSpace& space,
                                      const std::vector<FieldShape>& shapes,
                                      const std::array<std::int64_t, max_components>& starts = {}) {
  std::vector<StoredBox> table;
  for (const int box : shapes.front().local_boxes()) {
    for (std::size_t c = 0; c < shapes.size(); ++c) {
      const BoxStorage& storage = shapes[c].storage(box);
      table.push_back({for_device(storage.points.lo),
                       for_device(storage.points.hi),
                       starts[c] + storage.offset,
                       {storage.column_stride, storage.row_stride, storage.plane_stride}});
    }
  }
  return upload(space, "halobench::deposit::boxes", table);
}

/// The stored points of a box that no box's valid points cover.
std::vector<Box> uncovered(const FieldShape& shape, int box) {
  const Box points = shape.storage(box).points;
  std::vector<Box> left{points};
  shape.for_each_image(points, {}, [&](int other, const Index3& shift) {
    std::vector<Box> pieces;
    for (const Box& piece : left)
      append_difference(piece, shape.valid(other).shifted(shift), pieces);
    left = std::move(pieces);
  });
  return left;
}

}  // namespace

void require_depositable(const FieldShape& shape, int reach) {
  const Domain& domain = shape.layout().domain();
  const auto is_inside = [&](const Box& box) { return intersection(box, domain.cells()) == box; };
  if (domain.dimensions() != 3 || domain.lo != Index3{} ||
      !std::ranges::all_of(shape.layout().boxes(), is_inside)) {
    throw InputError("shape: a deposit needs a 3D domain that starts at 0 and holds all boxes");
  }
  require_ghosts(std::ranges::min(shape.options().nghost), reach);
}

BoxGrid::BoxGrid(const ExecutionSpace& space, BoxSetup setup, MPI_Comm comm)
    : setup_(std::move(setup)), connection_(comm), tally_(space, max_components) {
  for (int axis = 0; axis < 3; ++axis) {
    axes_[axis] = make_axis(setup_.shapes.front().layout().domain(), setup_, axis);
  }
  succeed_or_throw_together(this->comm(), [&] {
    schedule_ = choose_schedule(setup_.schedule);
    list_planes_and_outside(space);
    if (setup_.is_exact) allocate_exact_sums(space);
  });
  if (!setup_.sums_boundary) return;
  std::vector<HaloField> fields(setup_.shapes.begin(), setup_.shapes.end());
  for (std::size_t c = 0; c < exact_fields_.size(); ++c) fields[c].shape = exact_fields_[c].shape();
  boundary_.emplace(space, fields, this->comm(),
                    HaloOptions{.method = setup_.boundary, .schedule = schedule_});
}

void BoxGrid::list_planes_and_outside(const ExecutionSpace& space) {
  constexpr Index3 patch_size{16, 4, 4};
  std::vector<BoxPlane> planes;
  std::vector<OutsidePatch> outside;
  for (int c = 0; c < components(); ++c) {
    const FieldShape& shape = setup_.shapes[c];
    int number = 0;
    for (const int box : shape.local_boxes()) {
      const Box points = shape.storage(box).points;
      for (int k = points.lo[2]; k <= points.hi[2]; ++k) planes.push_back({number, c, k});
      for (const Box& piece : uncovered(shape, box)) {
        for_each_tile(piece, piece.lo, patch_size, [&](const Box& patch) {
          outside.push_back({number, c, for_device(patch.lo), for_device(patch.hi)});
        });
      }
      ++number;
    }
    outside_ends_[c] = std::ssize(outside);
  }
  planes_ = upload(space, "halobench::deposit::planes", planes);
  outside_ = upload(space, "halobench::deposit::outside", outside);
  outside_sums_ = allocate<double>(space, "halobench::deposit::outside_sums", outside.size());
}

void BoxGrid::allocate_exact_sums(const ExecutionSpace& space) {
  std::vector<FieldShape> dense;
  std::array<std::int64_t, max_components> starts{};
  std::int64_t size = 0;
  for (const FieldShape& shape : setup_.shapes) {
    FieldOptions options = shape.options();
    options.padding = false;
    options.precision = exact_precision;
    starts[dense.size()] = size;
    size += dense.emplace_back(shape.with_options(options)).size();
  }
  stored_sums_ = upload_storage(space, dense, starts);
  exact_sums_ = allocate<FixedPoint>(space, "halobench::deposit::exact_sums", size);
  Kokkos::deep_copy(space, exact_sums_, FixedPoint{});
  dirty_ = DirtyFlags::allocate(space, "halobench::deposit::dirty", size);
  for (int c = 0; c < components(); ++c) {
    exact_fields_.emplace_back(dense[c], exact_sums_.data() + starts[c],
                               DirtyFlags{dirty_.data() + starts[c]});
  }
  summed_.assign(exact_fields_.begin(), exact_fields_.end());
}

BoxTiling BoxGrid::cut_into_tiles(const ExecutionSpace& space, const TileShape& shape) {
  const FieldShape& field = setup_.shapes.front();
  const Index3& nghost = field.options().nghost;
  std::vector<TiledBox> boxes;
  std::vector<int> box_of_tile;
  int planes = 0;
  std::int64_t cells = 0;
  for (const int number : field.local_boxes()) {
    const Box& valid = field.layout().boxes()[number];
    TiledBox box{};
    Index3 tiles{};
    for (int axis = 0; axis < 3; ++axis) {
      const int first = 2 * (valid.lo[axis] - nghost[axis]) + setup_.margin;
      const int last = 2 * (valid.hi[axis] + nghost[axis]) + 1 - setup_.margin;
      const int shift = shape.shift[axis];
      box.first_half[axis] = first;
      box.halves[axis] = last - first + 1;
      // The valid cells start a tile, so that only strays lie in the tiles below.
      box.corner[axis] = valid.lo[axis] + (((first >> 1) - valid.lo[axis]) >> shift << shift);
      tiles[axis] = (((last >> 1) - box.corner[axis]) >> shift) + 1;
    }
    box.first_tile = static_cast<int>(box_of_tile.size());
    box.tiles_per_row = tiles[0];
    box.tiles_per_plane = tiles[0] * tiles[1];
    box.first_layer = planes;
    planes += field.storage(number).points.extent()[2];
    cells += valid.volume();
    box_of_tile.insert(box_of_tile.end(), static_cast<std::size_t>(box.tiles_per_plane) * tiles[2],
                       static_cast<int>(boxes.size()));
    boxes.push_back(box);
  }
  tiled_boxes_ = upload(space, "halobench::deposit::tiled_boxes", boxes);
  box_of_tile_ = upload(space, "halobench::deposit::box_of_tile", box_of_tile);
  return {axes_,
          shape,
          tiled_boxes_.data(),
          box_of_tile_.data(),
          tiled_boxes_.extent_int(0),
          box_of_tile_.extent_int(0),
          std::max(planes, 1),
          cells};
}

std::int64_t BoxGrid::spare_bytes() const {
  std::int64_t points = 0;
  for (const FieldShape& shape : setup_.shapes) {
    for (const int box : shape.local_boxes()) points += shape.storage(box).points.volume();
  }
  return 3 * points * std::int64_t{sizeof(double)} - bytes();
}

std::int64_t BoxGrid::bytes() const {
  return bytes_of(tiled_boxes_) + bytes_of(box_of_tile_) + bytes_of(planes_) + bytes_of(outside_) +
         bytes_of(outside_sums_) + bytes_of(stored_) + bytes_of(stored_sums_) +
         bytes_of(exact_sums_) + bytes_of(dirty_) + (boundary_ ? boundary_->device_bytes() : 0);
}

void BoxGrid::bind(const ExecutionSpace& space, std::span<const Field* const> fields) {
  bool is_as_before = !bound_shapes_.empty();
  for (int c = 0; c < components(); ++c) {
    if (!fields[c]->shape().is_like(setup_.shapes[c])) {
      throw InputError(
          "field: the deposit was built for another shape; build one for this field's");
    }
    if (!setup_.is_exact && fields[c]->is_fine_grained()) refuse_fine_grained_memory("field");
    is_as_before = is_as_before && fields[c]->shape() == bound_shapes_[c];
    origins_[c] = fields[c]->origin();
  }
  if (!setup_.is_exact) {
    summed_.clear();
    for (const Field* const field : fields) summed_.emplace_back(*field);
  }
  if (is_as_before) return;
  std::vector<FieldShape> shapes;
  for (const Field* const field : fields) shapes.push_back(field->shape());
  stored_ = upload_storage(space, shapes);
  bound_shapes_ = std::move(shapes);
}

FieldSink BoxGrid::zeroed_fields(const ExecutionSpace& space) const {
  zero_planes(space, schedule_, planes_, fields());
  return fields();
}

void BoxGrid::sum_boundary(const ExecutionSpace& space) {
  if (boundary_) boundary_->run(space, summed_);
}

ExactBoxSink BoxGrid::open(const ExecutionSpace& space,
                           const Kokkos::Array<Scale, max_components>& scales) {
  if (is_open_) {
    Kokkos::deep_copy(space, exact_sums_, FixedPoint{});
    Kokkos::deep_copy(space, dirty_, 0);
  }
  is_open_ = true;
  return {{scales}, {stored_sums_.data(), components()}, exact_sums_.data(), {dirty_.data()}};
}

bool BoxGrid::round_first(const ExecutionSpace& space, const ExactBoxSink& sink) {
  sum_boundary(space);
  const bool has_faint_particles = tally_.met_faint();
  Rounding rounding{sink, true};
  if (has_faint_particles) {
    for (int c = 0; c < components(); ++c) rounding.is_watched[c] = tally_.largest_exponent(c) != 0;
    rounding.nghost = for_device(setup_.shapes.front().options().nghost);
    rounding.tally = tally_.restart(space);
  }
  round_planes(space, schedule_, planes_, fields(), rounding);
  is_open_ = false;
  if (!has_faint_particles) return false;
  // Where no valid point is faint, what the residuals would add is below its rounding.
  tally_.collect(space, comm());
  return tally_.met_faint();
}

void BoxGrid::round_further(const ExecutionSpace& space, const ExactBoxSink& sink, bool has_sums) {
  if (has_sums) {
    sum_boundary(space);
    round_planes(space, schedule_, planes_, fields(), {sink, false});
  }
  is_open_ = false;
}

std::array<double, max_components> BoxGrid::sum_outside(const ExecutionSpace& space) {
  const double* sums = nullptr;
  if (outside_.extent(0) > 0) {
    sum_patches(space, outside_, fields(), outside_sums_.data());
    sums = outside_on_host_.fetch(space, outside_sums_.data(), std::ssize(outside_sums_));
  }
  space.fence("halobench::deposit::boxes");
  std::array<double, max_components> totals{};
  std::int64_t patch = 0;
  for (int c = 0; sums != nullptr && c < components(); ++c) {
    for (; patch < outside_ends_[c]; ++patch) totals[c] += sums[patch];
  }
  return totals;
}

}  // namespace halobench::detail
