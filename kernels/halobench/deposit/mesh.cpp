#include "halobench/deposit/mesh.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <vector>

#include "halobench/deposit/detail/mesh_kernels.hpp"
#include "halobench/halo/plan.hpp"
#include "halobench/input_error.hpp"
#include "halobench/platform/agree.hpp"
#include "halobench/platform/duplicate_comm.hpp"
#include "halobench/platform/tool_region.hpp"

namespace halobench {
namespace {

using detail::MeshAxis;

int bits_per_digit(int digits) {
  return (detail::fraction_bits + digits - 1) / digits;
}

void require_valid(const FieldOptions& field, const MeshOptions& options) {
  if (field.ncomp != 1 || field.nodal != Flags3{}) {
    throw InputError("field: masses need one cell-centred component; give such a field");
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

DeviceArray<detail::MeshBox> upload_boxes(const ExecutionSpace& space, const FieldShape& shape) {
  std::vector<detail::MeshBox> boxes;
  for (const int box : shape.local_boxes()) {
    const auto& [points, offset, row, plane, component] = shape.storage(box);
    const auto& [lo, hi] = points;
    boxes.push_back({{lo[0], lo[1], lo[2]}, {hi[0], hi[1], hi[2]}, offset, row, plane, component});
  }
  return upload(space, "halobench::mesh::boxes", boxes);
}

/// The components of a box have the strides of a field of one.
DeviceArray<detail::Stretch> upload_stretches(const ExecutionSpace& space, const FieldShape& field,
                                              const FieldShape& digits) {
  std::vector<detail::Stretch> stretches;
  for (const int box : field.local_boxes()) {
    const BoxStorage& own = field.storage(box);
    const BoxStorage& split = digits.storage(box);
    const std::int64_t size = own.offset_of(own.points.hi) + 1 - own.offset;
    constexpr std::int64_t most = detail::JoinDigits::max_stretch;
    for (std::int64_t at = 0; at < size; at += most) {
      stretches.push_back({own.offset + at, split.offset + at, split.component_stride,
                           static_cast<int>(std::min(most, size - at))});
    }
  }
  return upload(space, "halobench::mesh::stretches", stretches);
}

/// A field that particles are spread into, and its SumBoundary.
struct Target {
  Target(const ExecutionSpace& space, const FieldShape& shape, MPI_Comm comm, HaloMethod method)
      : boundary(space, shape, comm, {method}), boxes(upload_boxes(space, shape)) {}

  HaloPlan boundary;
  DeviceArray<detail::MeshBox> boxes;
};

/// Calls `use.template operator()<order>()`.
template <int Order = 0, class Use>
void with_order(int order, Use use) {
  if (order == Order) {
    use.template operator()<Order>();
  } else if constexpr (Order < max_shape_order) {
    with_order<Order + 1>(order, use);
  }
}

template <class Add>
void spread(const ExecutionSpace& space, const detail::MeshSources& sources, const Add& add,
            detail::TallyView tally) {
  with_order(sources.order, [&]<int Order>() {
    Kokkos::parallel_for("halobench::mesh::spread", Range(space, 0, sources.particles.count),
                         detail::SpreadMass<Order, Add>{sources, add, tally});
  });
}

void spread_by_runs(const ExecutionSpace& space, const detail::MeshSources& sources,
                    const detail::DigitAdd& add, detail::TallyView tally) {
  with_order(sources.order, [&]<int Order>() {
    Kokkos::parallel_for("halobench::mesh::spread", Range(space, 0, space.concurrency()),
                         detail::SpreadByRuns<Order>{{sources, add, tally}, space.concurrency()});
  });
}

}  // namespace

int digits_for(std::int64_t particles) {
  const int count_bits = static_cast<int>(std::bit_width(static_cast<std::uint64_t>(particles)));
  int digits = detail::least_digits;
  while (bits_per_digit(digits) + count_bits > std::numeric_limits<double>::digits) ++digits;
  return digits;
}

struct MeshDeposit::State {
  State(const ExecutionSpace& space, FieldShape planned, MPI_Comm original,
        const MeshOptions& given)
      : shape(std::move(planned)), options(given), comm(original), tally(space, 0) {
    require_valid(shape.options(), options);
    succeed_or_throw_together(comm.get(), [&] {
      if (shape.is_borrowed()) throw InputError("shape: a mesh deposit cannot use borrowed boxes");
    });
    for (int axis = 0; axis < 3; ++axis)
      axes[axis] = make_axis(shape.layout().domain(), options, axis);
    if (options.method == MeshMethod::atomic) {
      target = std::make_unique<Target>(space, shape, comm.get(), HaloMethod::sum_atomic);
    } else {
      use_digits(space, digits_for(0));
    }
  }

  void use_digits(const ExecutionSpace& space, int count) {
    if (digits && digits->shape().options().ncomp == count) return;
    digits.reset();
    target.reset();
    const FieldShape split = shape.with_components(count);
    target = std::make_unique<Target>(space, split, comm.get(), HaloMethod::sum_gather);
    stretches = upload_stretches(space, shape, split);
    digits = std::make_unique<Field>(space, split);
  }

  [[nodiscard]] detail::MeshSources sources_of(const MeshParticles& particles) const {
    return {particles, axes, target->boxes.data(), static_cast<int>(target->boxes.size()),
            options.shape_order};
  }

  void sum_boundary(const ExecutionSpace& space, const Field& field) const {
    if (options.sum_boundary) target->boundary.run(space, field);
  }

  void run_atomic(const ExecutionSpace& space, const MeshParticles& particles,
                  const Field& field) const {
    set_to_zero(space, field.values());
    spread(space, sources_of(particles), detail::PlainAdd{field.values().data()},
           tally.restart(space));
    sum_boundary(space, field);
  }

  void run_reproducible(const ExecutionSpace& space, const MeshParticles& particles,
                        const Field& field) {
    double largest = 0;
    int count = 0;
    int falls = 0;
    Kokkos::parallel_reduce("halobench::mesh::weigh", Range(space, 0, particles.count),
                            detail::WeighParticles{sources_of(particles)},
                            Kokkos::Max<double>(largest), count, falls);
    std::int64_t total = count;
    MPI_Allreduce(MPI_IN_PLACE, &largest, 1, MPI_DOUBLE, MPI_MAX, comm.get());
    MPI_Allreduce(MPI_IN_PLACE, &total, 1, MPI_INT64_T, MPI_SUM, comm.get());

    const int places = digits_for(total);
    const int bits = bits_per_digit(places);
    use_digits(space, places);
    const detail::DigitAdd add{digits->values().data(),
                               detail::Scale(total > 0 ? detail::biased_exponent(largest) : 0),
                               places, std::ldexp(0x1.8p52, -bits), std::ldexp(1.0, -bits)};
    if (!on_gpu && falls == 0) {
      spread_by_runs(space, sources_of(particles), add, tally.restart(space));
    } else {
      spread(space, sources_of(particles), add, tally.restart(space));
    }
    sum_boundary(space, *digits);
    launch_teams("halobench::mesh::join_digits", space, static_cast<int>(stretches.size()),
                 on_gpu ? 256 : 1, 0,
                 detail::JoinDigits{stretches.data(), field.values().data(), add});
  }

  FieldShape shape;
  MeshOptions options;
  DuplicateComm comm;
  detail::Tally tally;
  Kokkos::Array<MeshAxis, 3> axes{};
  std::unique_ptr<Target> target;
  std::unique_ptr<Field> digits;  ///< zero between calls
  DeviceArray<detail::Stretch> stretches;
};

MeshDeposit::MeshDeposit(const ExecutionSpace& space, const FieldShape& shape, MPI_Comm comm,
                         const MeshOptions& options)
    : state_(std::make_unique<State>(space, shape, comm, options)) {}

MeshDeposit::~MeshDeposit() = default;
MeshDeposit::MeshDeposit(MeshDeposit&&) noexcept = default;
MeshDeposit& MeshDeposit::operator=(MeshDeposit&&) noexcept = default;

std::int64_t MeshDeposit::run(const ExecutionSpace& space, const MeshParticles& particles,
                              const Field& field) {
  const ToolRegion region("halobench::mesh");
  if (field.shape() != state_->shape) {
    throw InputError("field: the deposit was built for another shape; build one for this field's");
  }
  require_particle_count(particles.count);
  if (state_->options.method == MeshMethod::atomic) {
    state_->run_atomic(space, particles, field);
  } else {
    state_->run_reproducible(space, particles, field);
  }
  return state_->tally.collect(space).rejected;
}

std::int64_t MeshDeposit::workspace_bytes() const {
  const State& state = *state_;
  return state.target->boundary.device_bytes() + bytes_of(state.target->boxes) +
         bytes_of(state.stretches) + (state.digits ? bytes_of(state.digits->values()) : 0);
}

}  // namespace halobench
