#include "halobench/deposit/mesh.hpp"

#include <algorithm>
#include <limits>
#include <vector>

#include "halobench/deposit/detail/mesh/fold.hpp"
#include "halobench/deposit/detail/mesh/run_sorter.hpp"
#include "halobench/deposit/detail/mesh/spread_cpu.hpp"
#include "halobench/grid/detail/agreement.hpp"
#include "halobench/halo/plan.hpp"
#include "halobench/input_error.hpp"
#include "halobench/platform/communicator.hpp"
#include "halobench/platform/fingerprint.hpp"
#include "halobench/platform/ieee_arithmetic.hpp"
#include "halobench/platform/launch.hpp"

namespace halobench {
namespace {

using detail::MeshAxis;

void require_valid(const FieldShape& shape, const MeshOptions& options) {
  const FieldOptions& field = shape.options();
  const Domain& domain = shape.layout().domain();
  const auto is_inside = [&](const Box& box) { return intersection(box, domain.cells()) == box; };
  if (domain.dimensions() != 3 || domain.lo != Index3{} ||
      !std::ranges::all_of(shape.layout().boxes(), is_inside)) {
    throw InputError("shape: masses need a 3D domain that starts at 0 and holds all boxes");
  }
  if (field.ncomp != 1 || field.nodal != Flags3{} || field.precision != Precision::float64) {
    throw InputError("field: masses need one cell-centred component of doubles; give such a field");
  }
  if (options.shape_order < 0 || options.shape_order > max_shape_order) {
    throw InputError("shape_order: there is no such shape; use 0 to 3");
  }
  require_ghosts(std::ranges::min(field.nghost), shape_reach(options.shape_order));
}

MeshAxis make_axis(const Domain& domain, const MeshOptions& options, int axis) {
  const double lo = options.lo[axis];
  const double hi = options.hi[axis];
  const int cells = domain.n_cell[axis];
  require_extent(lo, hi, cells);
  const double inverse_cell_size = cells / (hi - lo);
  if (!domain.periodic[axis]) return {lo, inverse_cell_size, lo, hi, 2 * cells - 1};
  const double margin = (max_nghost + 1) / inverse_cell_size;
  return {lo, inverse_cell_size, lo - margin, hi + margin, std::numeric_limits<int>::max()};
}

DeviceArray<detail::MeshBox> upload_boxes(const ExecutionSpace& space, const FieldShape& shape,
                                          int order) {
  std::vector<detail::MeshBox> boxes;
  for (const int box : shape.local_boxes()) {
    const auto& [points, offset, row, plane, component, column] = shape.storage(box);
    detail::MeshBox& added = boxes.emplace_back(detail::MeshBox{{}, {}, offset, row, plane});
    for (int axis = 0; axis < 3; ++axis) {
      added.first_anchor[axis] = points.lo[axis] + shape_reach(order);
      added.anchors[axis] = points.extent()[axis] - order;
    }
  }
  return upload(space, "halobench::mesh::boxes", boxes);
}

/// Calls `use.template operator()<order>()`.
template <int Order = 0, class Use>
void with_order(int order, Use use) {
  if (order == Order) {
    use.template operator()<Order>();
  } else if constexpr (Order < max_shape_order) {
    with_order<Order + 1>(order, use);
  }
}

template <int Order, class Add>
void spread(const ExecutionSpace& space, const detail::SpreadMass<Order, Add>& kernel) {
  Kokkos::parallel_for("halobench::mesh::spread", Range(space, 0, kernel.sources.particles.count),
                       kernel);
}

template <int Order, Schedule How>
void spread_exactly(const ExecutionSpace& space,
                    const detail::SpreadMass<Order, detail::ExactAdd>& kernel,
                    [[maybe_unused]] detail::RunSorter& sorter, [[maybe_unused]] bool is_by_box) {
  if constexpr (How == Schedule::gpu) {
    spread(space, kernel);
  } else {
    const detail::Runs runs = sorter.sort<Order>(space, kernel.sources, kernel.tally, is_by_box);
    Kokkos::parallel_for("halobench::mesh::spread", Range(space, 0, runs.count),
                         detail::SpreadByRuns<Order>{kernel, runs});
  }
}

/// What the reproducible method keeps. The sums are zero between calls.
struct ExactWorkspace {
  ExactWorkspace(const ExecutionSpace& space, const FieldShape& shape, MPI_Comm comm)
      : fold(space, shape, comm), sorter(shape) {
    succeed_or_throw_together(comm, [&] {
      exact_sums = allocate<detail::FixedPoint>(space, "halobench::mesh::sums", shape.size());
      Kokkos::deep_copy(space, exact_sums, detail::FixedPoint{});
      dirty = detail::DirtyFlags::allocate(space, "halobench::mesh::dirty", shape.size());
    });
  }

  [[nodiscard]] std::int64_t bytes() const {
    return fold.device_bytes() + sorter.bytes() + bytes_of(exact_sums) + bytes_of(dirty);
  }

  detail::GhostFold fold;
  detail::RunSorter sorter;
  DeviceArray<detail::FixedPoint> exact_sums;
  DeviceArray<std::uint8_t> dirty;
};

}  // namespace

struct MeshDeposit::State {
  State(const ExecutionSpace& space, FieldShape planned, MPI_Comm original,
        const MeshOptions& given)
      : shape(std::move(planned)), options(given), connection(original), tally(space, 0) {
    MPI_Comm comm = connection.comm();
    detail::require_common_shapes(comm, {&shape},
                                  {{"method", Fingerprint::of(options.method)},
                                   {"shape_order", Fingerprint::of(options.shape_order)},
                                   {"lo", Fingerprint::of(options.lo)},
                                   {"hi", Fingerprint::of(options.hi)},
                                   {"sum_boundary", Fingerprint::of(options.sum_boundary)}});
    require_valid(shape, options);
    succeed_or_throw_together(comm, [&] {
      if (shape.is_borrowed()) throw InputError("shape: a mesh deposit cannot use borrowed boxes");
      detail::require_ieee_arithmetic<MeshDeposit>(space, detail::FusedMultiplyAdd::refused);
      schedule = choose_schedule(options.schedule);
      boxes = upload_boxes(space, shape, options.shape_order);
    });
    for (int axis = 0; axis < 3; ++axis)
      axes[axis] = make_axis(shape.layout().domain(), options, axis);
    if (options.method == MeshMethod::atomic) {
      boundary = std::make_unique<HaloPlan>(
          space, shape, comm, HaloOptions{.method = HaloMethod::sum_atomic, .schedule = schedule});
    } else {
      exact = std::make_unique<ExactWorkspace>(space, shape, comm);
    }
  }

  [[nodiscard]] detail::MeshSources sources_of(const MeshParticles& particles) const {
    return {particles, axes, boxes.data(), static_cast<int>(boxes.size())};
  }

  void run_atomic(const ExecutionSpace& space, const detail::MeshSources& sources,
                  const Field& field) const {
    set_to_zero(space, field.values());
    with_order(options.shape_order, [&]<int Order>() {
      spread<Order, detail::PlainAdd>(space, {sources, {field.origin()}, tally.restart(space)});
    });
    if (options.sum_boundary) boundary->run(space, field);
  }

  template <Schedule How>
  void run_reproducible(const ExecutionSpace& space, const detail::MeshSources& sources,
                        const Field& field) const {
    double largest = 0;
    int out_of_order = 0;
    const detail::WeighParticles weigh{sources, options.shape_order};
    const Range particles(space, 0, sources.particles.count);
    if constexpr (How == Schedule::gpu) {
      Kokkos::parallel_reduce("halobench::mesh::weigh", particles, weigh,
                              Kokkos::Max<double>(largest));
    } else {
      Kokkos::parallel_reduce("halobench::mesh::weigh", particles,
                              detail::WeighAndCheckOrder{weigh}, Kokkos::Max<double>(largest),
                              out_of_order);
    }
    largest = std::max(largest, 0.0);
    std::int64_t total = sources.particles.count;
    MPI_Allreduce(MPI_IN_PLACE, &largest, 1, MPI_DOUBLE, MPI_MAX, connection.comm());
    MPI_Allreduce(MPI_IN_PLACE, &total, 1, MPI_INT64_T, MPI_SUM, connection.comm());

    const detail::Scale scale(detail::biased_exponent(largest), total);
    const detail::MeshSums sums{exact->exact_sums.data(), {exact->dirty.data()}};
    with_order(options.shape_order, [&]<int Order>() {
      spread_exactly<Order, How>(space, {sources, {sums, scale}, tally.restart(space)},
                                 exact->sorter, out_of_order == 0);
    });
    if (options.sum_boundary) exact->fold.run(space, sums, How);
    const detail::RoundSums<How> round{sums, scale, field.origin(), shape.size()};
    Kokkos::parallel_for("halobench::mesh::round", LongRange(space, 0, round.threads()), round);
  }

  FieldShape shape;
  MeshOptions options;
  Schedule schedule{};
  detail::Connection connection;
  detail::Tally tally;
  Kokkos::Array<MeshAxis, 3> axes{};
  DeviceArray<detail::MeshBox> boxes;
  std::unique_ptr<HaloPlan> boundary;     ///< for the atomic method
  std::unique_ptr<ExactWorkspace> exact;  ///< for the reproducible one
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

std::int64_t MeshDeposit::run(const ExecutionSpace& space, const MeshParticles& particles,
                              const Field& field) {
  const ToolRegion region("halobench::mesh");
  const State& own = state();
  if (field.shape() != own.shape) {
    throw InputError("field: the deposit was built for another shape; build one for this field's");
  }
  require_particle_count(particles.count);
  if (own.options.method == MeshMethod::atomic) {
    own.run_atomic(space, own.sources_of(particles), field);
  } else {
    with_schedule(own.schedule, [&]<Schedule How>() {
      own.run_reproducible<How>(space, own.sources_of(particles), field);
    });
  }
  return own.tally.collect(space).rejected;
}

std::int64_t MeshDeposit::workspace_bytes() const {
  const State& own = state();
  return bytes_of(own.boxes) + (own.exact ? own.exact->bytes() : own.boundary->device_bytes());
}

}  // namespace halobench
