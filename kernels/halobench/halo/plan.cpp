#include "halobench/halo/plan.hpp"

#include <Kokkos_Profiling_ScopedRegion.hpp>
#include <exception>
#include <optional>
#include <stdexcept>
#include <utility>
#include <vector>

#include "halobench/halo/detail/channel.hpp"
#include "halobench/halo/detail/pass.hpp"
#include "halobench/input_error.hpp"
#include "halobench/platform/duplicate_comm.hpp"

namespace halobench {
namespace {

void require_matching_ranks(const FieldShape& shape, MPI_Comm comm) {
  int rank = 0;
  int ranks = 0;
  MPI_Comm_rank(comm, &rank);
  MPI_Comm_size(comm, &ranks);
  if (rank != shape.rank() || ranks != shape.layout().ranks()) {
    throw InputError("comm: its rank or size is not the shape's; build the shape for this comm");
  }
}

const char* local_label(detail::Operation operation) {
  if (operation == detail::Operation::zero) return "halobench::halo::zero";
  if (operation == detail::Operation::copy) return "halobench::halo::copy";
  if (operation == detail::Operation::gather) return "halobench::halo::gather";
  return "halobench::halo::add";
}

}  // namespace

struct HaloPlan::State {
  State(FieldShape planned, MPI_Comm original) : shape(std::move(planned)), comm(original) {}

  void build(const ExecutionSpace& space, const HaloOptions& options) {
    require_matching_ranks(shape, comm.get());
    const detail::Routes routes = detail::find_routes(shape, options);
    detail::Recipe recipe = detail::make_recipe(shape, options, routes);
    const auto make_pass = [&](const char* label, detail::Step& step) {
      return detail::Pass(space, label, std::move(step), shape.options().ncomp,
                          on_gpu || options.always_gpu_schedule);
    };
    pack = make_pass("halobench::halo::pack", recipe.pack);
    for (detail::Step& step : recipe.local) {
      local.push_back(make_pass(local_label(step.operation), step));
    }
    unpack = make_pass("halobench::halo::unpack", recipe.unpack);
    copies_field = recipe.copies_field;
    if (const auto size = detail::scratch_size(shape, options.method, routes); size > 0) {
      scratch = allocate_zeros(space, "halobench::halo::scratch", size);
    }
    channel = std::make_unique<detail::Channel>(space, comm.get(), routes, options);
  }

  FieldShape shape;
  DuplicateComm comm;
  std::unique_ptr<detail::Channel> channel;
  detail::Pass pack;
  std::vector<detail::Pass> local;
  detail::Pass unpack;
  DeviceArray<double> scratch;
  bool copies_field = false;
  std::optional<double*> field_in_flight;
};

HaloPlan::HaloPlan(const ExecutionSpace& space, const FieldShape& shape, MPI_Comm comm,
                   const HaloOptions& options)
    : state_(std::make_unique<State>(shape, comm)) {
  const Kokkos::Profiling::ScopedRegion region("halobench::halo::plan");
  std::exception_ptr failure;
  try {
    state_->build(space, options);
  } catch (...) {
    failure = std::current_exception();
  }
  int failures = failure ? 1 : 0;
  MPI_Allreduce(MPI_IN_PLACE, &failures, 1, MPI_INT, MPI_SUM, state_->comm.get());
  if (failure) std::rethrow_exception(failure);
  if (failures > 0) throw std::runtime_error("halobench: another rank could not build its plan");
}

HaloPlan::~HaloPlan() = default;
HaloPlan::HaloPlan(HaloPlan&&) noexcept = default;
HaloPlan& HaloPlan::operator=(HaloPlan&&) noexcept = default;

void HaloPlan::start(const ExecutionSpace& space, const Field& field) {
  State& state = *state_;
  if (field.shape() != state.shape) {
    throw InputError("field: the plan was built for another shape; build one for this field's");
  }
  if (state.field_in_flight) throw std::logic_error("halobench: start() again before finish()");
  double* const values = field.values().data();
  state.field_in_flight = values;

  state.pack.run(space, values, state.channel->send_buffer());
  state.channel->start(space);
  if (state.copies_field && values != nullptr) {
    Kokkos::deep_copy(space, state.scratch, field.values());
  }
  for (const detail::Pass& pass : state.local) pass.run(space, values, state.scratch.data());
}

void HaloPlan::finish(const ExecutionSpace& space) {
  State& state = *state_;
  if (!state.field_in_flight) throw std::logic_error("halobench: finish() without start()");
  state.channel->finish(space);
  state.unpack.run(space, *state.field_in_flight, state.channel->receive_buffer());
  state.field_in_flight.reset();
}

std::int64_t HaloPlan::device_bytes() const {
  const State& state = *state_;
  std::int64_t bytes = state.channel->device_bytes() + state.pack.device_bytes() +
                       state.unpack.device_bytes() +
                       static_cast<std::int64_t>(sizeof(double) * state.scratch.size());
  for (const detail::Pass& pass : state.local) bytes += pass.device_bytes();
  return bytes;
}

}  // namespace halobench
