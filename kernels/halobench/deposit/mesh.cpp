#include "halobench/deposit/mesh.hpp"

#include <array>

#include "halobench/deposit/detail/boxes/methods.hpp"
#include "halobench/grid/detail/agreement.hpp"
#include "halobench/input_error.hpp"
#include "halobench/platform/fingerprint.hpp"

namespace halobench {
namespace {

detail::BoxSetup agreed_setup(const FieldShape& shape, MPI_Comm comm, const MeshOptions& options) {
  detail::require_common_shapes(comm, {&shape},
                                {{"method", Fingerprint::of(options.method)},
                                 {"shape_order", Fingerprint::of(options.shape_order)},
                                 {"lo", Fingerprint::of(options.lo)},
                                 {"hi", Fingerprint::of(options.hi)},
                                 {"sum_boundary", Fingerprint::of(options.sum_boundary)},
                                 {"walls", Fingerprint::of(options.walls)}});
  if (options.shape_order < 0 || options.shape_order > max_shape_order) {
    throw InputError("shape_order: there is no such shape; use 0 to 3");
  }
  const FieldOptions& field = shape.options();
  if (field.ncomp != 1 || field.nodal != Flags3{} || field.precision != Precision::float64) {
    throw InputError("field: masses need one cell-centred component of doubles; give such a field");
  }
  detail::require_depositable(shape, shape_reach(options.shape_order));
  Schedule schedule{};
  succeed_or_throw_together(comm, [&] { schedule = choose_schedule(options.schedule); });
  // A shape of order n spans n half cells on each side of the particle's own.
  return {{shape},
          options.lo,
          options.hi,
          options.shape_order,
          options.method == MeshMethod::reproducible,
          HaloMethod::sum_atomic,
          options.sum_boundary,
          schedule};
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

}  // namespace

struct MeshDeposit::State {
  State(const ExecutionSpace& space, const FieldShape& shape, MPI_Comm comm,
        const MeshOptions& options)
      : grid(space, agreed_setup(shape, comm, options), comm) {
    succeed_or_throw_together(comm, [&] {
      detail::with_order<0>(options.shape_order, [&]<int Order>() {
        choose(space, mass_for<Order>(shape.layout().domain(), options.walls), options.tuning);
      });
    });
  }

  template <class Mass>
  void choose(const ExecutionSpace& space, const Mass& mass, const DepositTuning& tuning) {
    if (!grid.setup().is_exact) {
      method = std::make_unique<detail::AtomicBoxMethod<Mass>>(space, grid, mass);
      return;
    }
    with_schedule(grid.setup().schedule, [&]<Schedule How>() {
      method = std::make_unique<detail::ExactBoxMethod<Mass, How>>(space, grid, mass, tuning);
    });
  }

  detail::BoxGrid grid;
  std::unique_ptr<detail::BoxMethod> method;
};

MeshDeposit::MeshDeposit(const ExecutionSpace& space, const FieldShape& shape, MPI_Comm comm,
                         const MeshOptions& options)
    : state_(std::make_unique<State>(space, shape, comm, options)) {}

MeshDeposit::~MeshDeposit() = default;
MeshDeposit::MeshDeposit(MeshDeposit&&) noexcept = default;
MeshDeposit& MeshDeposit::operator=(MeshDeposit&&) noexcept = default;

MeshDeposit::State& MeshDeposit::state() const {
  if (!state_) throw InputError("deposit: it was moved from; use the one that it was moved to");
  return *state_;
}

MeshLosses MeshDeposit::run(const ExecutionSpace& space, const MeshParticles& particles,
                            const Field& field) {
  const ToolRegion region("halobench::mesh");
  State& own = state();
  const std::array fields{&field};
  const detail::BoxLosses losses = own.method->deposit(space, {particles}, fields);
  return {losses.rejected, losses.rejected_weight, losses.outside[0]};
}

std::int64_t MeshDeposit::workspace_bytes() const {
  return state().grid.bytes() + state().method->bytes();
}

}  // namespace halobench
