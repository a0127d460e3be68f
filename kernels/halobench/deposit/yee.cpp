#include "halobench/deposit/yee.hpp"

#include <algorithm>
#include <cmath>

#include "halobench/deposit/detail/boxes/currents.hpp"
#include "halobench/deposit/detail/boxes/deposit.hpp"

namespace halobench {
namespace {

void require_valid(const YeeOptions& options) {
  if (options.shape_order < 1 || options.shape_order > max_shape_order) {
    throw InputError("shape_order: currents have no such shape; use 1 to 3");
  }
  if (!(options.dt > 0) || !std::isnormal(options.dt)) {
    throw InputError("dt: it is not a positive number; give the time step");
  }
  if (!(options.speed_of_light > 0) || !std::isnormal(options.speed_of_light)) {
    throw InputError("speed_of_light: it is not a positive number; give it in your units");
  }
  if (!std::isfinite(options.charge)) throw InputError("charge: it is not finite; give a number");
}

detail::BoxSetup agreed_setup(const FieldShape& shape, MPI_Comm comm, const YeeOptions& options) {
  detail::require_common_options(shape, comm, options,
                                 {{"scheme", Fingerprint::of(options.scheme)},
                                  {"dt", Fingerprint::of(options.dt)},
                                  {"charge", Fingerprint::of(options.charge)},
                                  {"speed_of_light", Fingerprint::of(options.speed_of_light)}});
  require_valid(options);
  const int reach = yee_reach(options.shape_order);
  const auto [x, y, z] = yee_shapes(shape);
  detail::require_depositable(x, reach);
  const bool is_published =
      options.method == YeeMethod::global || options.method == YeeMethod::shared;
  return {{x, y, z},
          options.lo,
          options.hi,
          2 * reach,
          options.method == YeeMethod::reproducible,
          is_published ? HaloMethod::sum_atomic : HaloMethod::sum_gather,
          options.sum_boundary,
          options.schedule};
}

detail::CurrentUnits units_of(const Domain& domain, const YeeOptions& options) {
  std::array<double, 3> per_length{};
  for (int axis = 0; axis < 3; ++axis) {
    per_length[axis] = domain.n_cell[axis] / (options.hi[axis] - options.lo[axis]);
  }
  detail::CurrentUnits units{1 / options.speed_of_light, {}, {}, 0};
  for (int axis = 0; axis < 3; ++axis) {
    units.cells_per_speed[axis] = options.dt * per_length[axis];
    units.per_weight[axis] =
        options.charge / options.dt * per_length[(axis + 1) % 3] * per_length[(axis + 2) % 3];
    units.most_per_weight = std::max(units.most_per_weight, std::abs(units.per_weight[axis]));
  }
  return units;
}

}  // namespace

std::array<FieldShape, 3> yee_shapes(const FieldShape& shape) {
  const auto along = [&](int axis) {
    return shape.with_options({.nghost = shape.options().nghost,
                               .nodal = {axis != 0, axis != 1, axis != 2},
                               .padding = shape.options().padding});
  };
  return {along(0), along(1), along(2)};
}

YeeDeposit::YeeDeposit(const ExecutionSpace& space, const FieldShape& shape, MPI_Comm comm,
                       const YeeOptions& options) {
  deposit_ = std::make_unique<detail::BoxDeposit>(
      space, agreed_setup(shape, comm, options), comm, [&](detail::BoxGrid& grid) {
        const detail::CurrentRequest request{space, grid, options,
                                             units_of(shape.layout().domain(), options)};
        if (options.method == YeeMethod::reproducible) return detail::make_exact_current(request);
        if (options.method == YeeMethod::adaptive) return detail::make_adaptive_current(request);
        return detail::make_published_current(request);
      });
}

YeeDeposit::~YeeDeposit() = default;
YeeDeposit::YeeDeposit(YeeDeposit&&) noexcept = default;
YeeDeposit& YeeDeposit::operator=(YeeDeposit&&) noexcept = default;

YeeLosses YeeDeposit::run(const ExecutionSpace& space, const YeeParticles& particles,
                          const Field& jx, const Field& jy, const Field& jz) {
  const ToolRegion region("halobench::yee");
  const std::array fields{&jx, &jy, &jz};
  const detail::BoxLosses losses = detail::BoxDeposit::held_by(deposit_).run(
      space,
      {{particles.count, particles.position, particles.weight, particles.box}, particles.momentum},
      fields);
  return {losses.rejected, losses.rejected_weight, losses.outside};
}

std::int64_t YeeDeposit::workspace_bytes() const {
  return detail::BoxDeposit::held_by(deposit_).bytes();
}

}  // namespace halobench
