#include "halobench/halo/plan.hpp"

#include <optional>
#include <stdexcept>
#include <string>
#include <utility>

#include "halobench/halo/detail/message_exchange.hpp"
#include "halobench/halo/detail/pass.hpp"
#include "halobench/input_error.hpp"
#include "halobench/messages/detail/window.hpp"
#include "halobench/platform/communicator.hpp"
#include "halobench/platform/ieee_arithmetic.hpp"
#include "halobench/platform/launch.hpp"
#include "halobench/platform/vendor_memory.hpp"

namespace halobench {
struct HaloPlan::State {
  State(const ExecutionSpace& space, FieldShape planned, MPI_Comm original,
        const HaloOptions& options)
      : shape(std::move(planned)),
        comm(original),
        adds_atomically(options.method == HaloMethod::sum_atomic) {
    const FieldShape reached = is_in_place(options) ? shape : shape.own_part();
    detail::Routes routes = detail::find_routes_together(reached, options, comm.get());
    exchange = std::make_unique<detail::MessageExchange>(
        detail::ChannelSetup{space, comm.get(), options.max_message_bytes,
                             options.tuning.stage_bytes},
        options.transport, reached, routes);
    succeed_or_throw_together(comm.get(), [&] {
      detail::require_ieee_arithmetic<HaloPlan>(space, detail::FusedMultiplyAdd::allowed);
      schedule = choose_schedule(options.schedule);
      handshake = std::make_unique<detail::Handshake>(comm.get(), routes.partners);
      launches = std::make_unique<detail::Launches>(space, reached, options, routes);
    });
  }

  /// Waits for the ranks whose boxes this one touches. Call it before and after that work.
  void meet_partners(const ExecutionSpace& space) const {
    if (!handshake->is_needed()) return;
    const ToolRegion region("halobench::halo::handshake");
    space.fence(fence_label);
    handshake->meet(*window_in_flight);
  }

  FieldShape shape;
  DuplicateComm comm;
  bool adds_atomically;
  Schedule schedule{};
  std::unique_ptr<detail::MessageExchange> exchange;
  std::unique_ptr<detail::Handshake> handshake;
  std::unique_ptr<detail::Launches> launches;
  std::optional<double*> field_in_flight;
  const detail::Window* window_in_flight = nullptr;
  std::string fence_label = "halobench::halo::before_handshake";
};

HaloPlan::HaloPlan(const ExecutionSpace& space, const FieldShape& shape, MPI_Comm comm,
                   const HaloOptions& options) {
  const ToolRegion region("halobench::halo::plan");
  state_ = std::make_unique<State>(space, shape, comm, options);
}

HaloPlan::~HaloPlan() = default;
HaloPlan::HaloPlan(HaloPlan&&) noexcept = default;
HaloPlan& HaloPlan::operator=(HaloPlan&&) noexcept = default;

void HaloPlan::start(const ExecutionSpace& space, const Field& field,
                     const PhaseObserver& observer) {
  State& state = *state_;
  if (field.shape() != state.shape) {
    throw InputError("field: the plan was built for another shape; build one for this field's");
  }
  if (state.adds_atomically && field.is_fine_grained()) refuse_fine_grained_memory("field");
  if (state.field_in_flight) throw std::logic_error("halobench: start() again before finish()");
  double* const values = field.origin();
  state.field_in_flight = values;
  state.window_in_flight = field.window();

  const auto run_local = [&] {
    state.launches->run_local(space, values);
    end_phase(observer, "local");
  };
  state.exchange->pack(space, [&](double* buffer) { state.launches->pack(space, values, buffer); });
  end_phase(observer, "pack");
  // A GPU works while the host sends, but a CPU's kernel would hold the messages back. Work on
  // other ranks' boxes must wait for the handshake.
  const bool is_local_first = state.schedule == Schedule::gpu && !state.handshake->is_needed();
  if (is_local_first) run_local();
  state.exchange->send(values);
  state.meet_partners(space);
  end_phase(observer, "send");
  if (!is_local_first) run_local();
}

void HaloPlan::finish(const ExecutionSpace& space, const PhaseObserver& observer) {
  State& state = *state_;
  if (!state.field_in_flight) throw std::logic_error("halobench: finish() without start()");
  double* const values = *state.field_in_flight;
  state.field_in_flight.reset();
  state.exchange->wait();
  end_phase(observer, "wait");
  state.exchange->unpack(space,
                         [&](double* buffer) { state.launches->unpack(space, values, buffer); });
  state.meet_partners(space);
  end_phase(observer, "unpack");
}

Transport HaloPlan::transport() const {
  return state_->handshake->is_needed() ? Transport::in_place : state_->exchange->transport();
}

std::int64_t HaloPlan::device_bytes() const {
  return state_->exchange->device_bytes() + state_->launches->device_bytes();
}

}  // namespace halobench
