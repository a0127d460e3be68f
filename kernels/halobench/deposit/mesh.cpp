#include "halobench/deposit/mesh.hpp"

#include <array>

#include "halobench/deposit/detail/boxes/deposit.hpp"
#include "halobench/deposit/detail/boxes/methods.hpp"

namespace halobench {
namespace {

detail::BoxSetup agreed_setup(const FieldShape& shape, MPI_Comm comm, const MeshOptions& options) {
  detail::require_common_options(shape, comm, options, {{"walls", Fingerprint::of(options.walls)}});
  if (options.shape_order < 0 || options.shape_order > max_shape_order) {
    throw InputError("shape_order: there is no such shape; use 0 to 3");
  }
  const FieldOptions& field = shape.options();
  if (field.ncomp != 1 || field.nodal != Flags3{} || field.precision != Precision::float64) {
    throw InputError("field: masses need one cell-centred component of doubles; give such a field");
  }
  detail::require_depositable(shape, shape_reach(options.shape_order));
  const bool is_exact = options.method == MeshMethod::reproducible;
  // A shape of order n spans n half cells on each side of the particle's own.
  return {{shape},
          options.lo,
          options.hi,
          options.shape_order,
          is_exact,
          is_exact ? HaloMethod::sum_gather : HaloMethod::sum_atomic,
          options.sum_boundary,
          options.schedule};
}

template <int Order>
detail::Mass<Order> mass_for(const Domain& domain, Walls walls) {
  constexpr int far_away = 2 * max_nghost;
  detail::Mass<Order> mass{walls == Walls::reflecting, {}, {}};
  for (int axis = 0; axis < 3; ++axis) {
    const int beyond = domain.periodic[axis] ? far_away : 0;
    mass.first_cell[axis] = -beyond;
    mass.last_cell[axis] = domain.n_cell[axis] - 1 + beyond;
  }
  return mass;
}

template <class Mass>
std::unique_ptr<detail::BoxMethod> make_method(const ExecutionSpace& space, detail::BoxGrid& grid,
                                               const Mass& mass, const DepositTuning& tuning) {
  if (!grid.setup().is_exact)
    return std::make_unique<detail::AtomicBoxMethod<Mass>>(space, grid, mass);
  std::unique_ptr<detail::BoxMethod> method;
  with_schedule(grid.schedule(), [&]<Schedule How>() {
    method = std::make_unique<detail::ExactBoxMethod<Mass, How>>(space, grid, mass, tuning);
  });
  return method;
}

}  // namespace

MeshDeposit::MeshDeposit(const ExecutionSpace& space, const FieldShape& shape, MPI_Comm comm,
                         const MeshOptions& options) {
  deposit_ = std::make_unique<detail::BoxDeposit>(
      space, agreed_setup(shape, comm, options), comm, [&](detail::BoxGrid& grid) {
        std::unique_ptr<detail::BoxMethod> method;
        detail::with_order<0>(options.shape_order, [&]<int Order>() {
          method = make_method(space, grid, mass_for<Order>(shape.layout().domain(), options.walls),
                               options.tuning);
        });
        return method;
      });
}

MeshDeposit::~MeshDeposit() = default;
MeshDeposit::MeshDeposit(MeshDeposit&&) noexcept = default;
MeshDeposit& MeshDeposit::operator=(MeshDeposit&&) noexcept = default;

MeshLosses MeshDeposit::run(const ExecutionSpace& space, const MeshParticles& particles,
                            const Field& field) {
  const ToolRegion region("halobench::mesh");
  const std::array fields{&field};
  const detail::BoxLosses losses =
      detail::BoxDeposit::held_by(deposit_).run(space, {particles}, fields);
  return {losses.rejected, losses.rejected_weight, losses.outside[0]};
}

std::int64_t MeshDeposit::workspace_bytes() const {
  return detail::BoxDeposit::held_by(deposit_).bytes();
}

}  // namespace halobench
