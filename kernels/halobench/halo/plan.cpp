#include "halobench/halo/plan.hpp"

#include <algorithm>
#include <optional>
#include <stdexcept>
#include <string>
#include <utility>

#include "halobench/halo/detail/bindings.hpp"
#include "halobench/halo/detail/message_exchange.hpp"
#include "halobench/input_error.hpp"
#include "halobench/messages/detail/handshake.hpp"
#include "halobench/messages/detail/progress.hpp"
#include "halobench/platform/communicator.hpp"
#include "halobench/platform/ieee_arithmetic.hpp"
#include "halobench/platform/launch.hpp"
#include "halobench/platform/vendor_memory.hpp"

namespace halobench {

class HaloPlan::State final : detail::CallInFlight {
 public:
  State(const ExecutionSpace& space, std::span<const HaloField> fields, MPI_Comm comm,
        const HaloOptions& options)
      : adds_atomically_(options.method == HaloMethod::sum_atomic), connection_(comm) {
    const detail::Group group = detail::make_group(fields, options);
    detail::Routes routes = detail::find_routes_together(group, options, connection_.comm());
    // Both ends of a message must lay it out alike.
    const detail::AxisOrder order{static_cast<int>(
        reduce_over(connection_.comm(), detail::axis_order_of(group).fastest, MPI_MAX))};
    channel_ = detail::open_channel(
        {space, connection_, options.max_message_bytes, options.tuning.stage_bytes},
        options.transport, group, routes);
    succeed_or_throw_together(connection_.comm(), [&] {
      detail::require_ieee_arithmetic<HaloPlan>(space, detail::FusedMultiplyAdd::allowed);
      schedule_ = choose_schedule(options.schedule);
      handshake_ = std::make_unique<detail::Handshake>(connection_, routes.partners);
      launches_ = std::make_unique<detail::Launches>(space, group, options, routes, order);
      const bool has_types = channel_->transport() == Transport::datatype;
      bindings_ = std::make_unique<detail::Bindings>(
          *launches_, group, has_types ? std::optional(routes) : std::nullopt,
          options.max_message_bytes);
      // A group's shapes do not say how far apart its fields are.
      if (fields.size() == 1) {
        const FieldShape& shape = fields.front().shape;
        bindings_->add(space, {{shape, 0, 0, shape.options().ncomp}});
      }
    });
    has_messages_ = !routes.messages.sends.empty() || !routes.messages.receives.empty();
    is_unpacked_.resize(routes.messages.receives.size() + 2);
    connection_.watch(detail::neighbours_of(routes));
  }

  void start(const ExecutionSpace& space, std::span<const FieldPart> parts,
             const PhaseObserver& observer) {
    if (is_started_) throw std::logic_error("halobench: start() again before finish()");
    binding_ = &bind_or_refuse(space, parts);
    origin_ = detail::origin_of(parts);
    if (has_neighbours()) {
      start_with_neighbours(space, parts, observer);
    } else {
      end_phase(observer, "pack");
      end_phase(observer, "send");
      run_local(space, observer);
    }
    is_started_ = true;
  }

  void finish(const ExecutionSpace& space, const PhaseObserver& observer) {
    if (!std::exchange(is_started_, false))
      throw std::logic_error("halobench: finish() without start()");
    leave();
    const bool is_pending = has_neighbours() && !is_complete();
    if (is_pending && observer) wait([&] { return channel_->poll() && handshake_->are_ready(); });
    end_phase(observer, "wait");
    if (is_pending) {
      space_ = space;
      wait([&] { return advance(); });
    }
    memory_in_use_.clear();
    end_phase(observer, "unpack");
  }

  [[nodiscard]] Transport transport() const {
    return handshake_->is_needed() ? Transport::in_place : channel_->transport();
  }
  [[nodiscard]] std::int64_t device_bytes() const {
    return channel_->device_bytes() + launches_->device_bytes() + bindings_->device_bytes();
  }

 private:
  [[nodiscard]] bool has_neighbours() const { return has_messages_ || handshake_->is_needed(); }

  template <class Condition>
  static void wait(Condition is_over) {
    const ToolRegion region("halobench::halo::wait");
    detail::wait_until(is_over);
  }

  /// A rank that refuses a call still takes part, with empty messages of their own signature. Its
  /// neighbours then throw too; and if all ranks refuse, the plan stays usable.
  const detail::Binding& bind_or_refuse(const ExecutionSpace& space,
                                        std::span<const FieldPart> parts) {
    try {
      for (const FieldPart& part : parts) {
        if (adds_atomically_ && part.field->is_fine_grained()) refuse_fine_grained_memory("field");
      }
      return bindings_->find(space, parts);
    } catch (const InputError& refusal) {
      if (!has_neighbours()) throw;
      binding_ = nullptr;
      try {
        begin(space, 0);
        send({.is_empty = true});
        wait([&] { return advance(); });
      } catch (const std::exception&) {  // a neighbour made the call; the cause is still ours
        throw refusal;
      }
      throw;
    }
  }

  void start_with_neighbours(const ExecutionSpace& space, std::span<const FieldPart> parts,
                             const PhaseObserver& observer) {
    begin(space, binding_->signature);
    for (const FieldPart& part : parts) memory_in_use_.push_back(part.field->memory());
    launches_->pack(space, binding_->launches, origin_, channel_->send_buffer());
    space.fence(send_label_);
    end_phase(observer, "pack");
    // A GPU works while the host sends, but a CPU's kernel would hold the messages back.
    const bool is_local_first = schedule_ == Schedule::gpu;
    if (is_local_first) run_local(space, observer);
    send({binding_->launches.sent_bytes, static_cast<std::byte*>(origin_.values),
          binding_->types.get()});
    end_phase(observer, "send");
    if (!is_local_first) run_local(space, observer);
    enter();
  }

  void begin(const ExecutionSpace& space, std::uint64_t signature) {
    detail::wait_until([&] { return channel_->can_pack(); });
    connection_.begin_call(signature);
    space_ = space;
    is_unpacked_.assign(is_unpacked_.size(), false);
  }

  void send(const detail::Payload& payload) {
    const ToolRegion region("halobench::halo::send");
    channel_->send(payload);
    handshake_->say_ready();
    connection_.mark_posted();
  }

  void run_local(const ExecutionSpace& space, const PhaseObserver& observer) const {
    launches_->run_local(space, binding_->launches, origin_);
    end_phase(observer, "local");
  }

  bool advance() override {
    if (!is_unpacked_.back()) {
      const bool have_all_arrived = channel_->poll();
      if (!handshake_->are_ready()) return false;
      unpack_arrivals(have_all_arrived);
      if (!have_all_arrived) return false;
      channel_->after_unpack(space_);
      if (handshake_->is_needed()) space_.fence(done_label_);
      handshake_->say_done();
      connection_.end_call();
    }
    return channel_->has_sent() && handshake_->are_done();
  }

  /// Parts that follow each other take one launch.
  void unpack_arrivals(bool have_all_arrived) {
    const auto parts = static_cast<int>(is_unpacked_.size());
    const auto is_due = [&](int part) {
      if (part == parts || is_unpacked_[part]) return false;
      return part == 0 || have_all_arrived || (part < parts - 1 && channel_->has_arrived(part - 1));
    };
    for (int first = 0; first < parts; ++first) {
      int end = first;
      for (; is_due(end); ++end) is_unpacked_[end] = true;
      if (end > first && binding_ != nullptr)
        launches_->unpack(space_, binding_->launches, origin_, channel_->receive_buffer(), first,
                          end);
      first = end;
    }
  }

  bool adds_atomically_;
  bool has_messages_ = false;
  Schedule schedule_{};
  /// MPI may write to a field until the channel has gone.
  std::vector<std::shared_ptr<const void>> memory_in_use_;
  detail::Connection connection_;
  std::unique_ptr<detail::Launches> launches_;
  std::unique_ptr<detail::Bindings> bindings_;
  std::unique_ptr<detail::Channel> channel_;
  std::unique_ptr<detail::Handshake> handshake_;
  std::string send_label_ = "halobench::halo::before_send";
  std::string done_label_ = "halobench::halo::before_handshake";

  // The call in flight.
  bool is_started_ = false;
  ExecutionSpace space_;
  const detail::Binding* binding_ = nullptr;  ///< null in a call that is refused
  detail::FieldOrigin origin_;
  std::vector<bool> is_unpacked_;  ///< by part
};

HaloPlan::HaloPlan(const ExecutionSpace& space, const FieldShape& shape, MPI_Comm comm,
                   const HaloOptions& options)
    : HaloPlan(space, std::vector<HaloField>{shape}, comm, options) {}

HaloPlan::HaloPlan(const ExecutionSpace& space, const std::vector<HaloField>& fields, MPI_Comm comm,
                   const HaloOptions& options) {
  const ToolRegion region("halobench::halo::plan");
  state_ = std::make_unique<State>(space, fields, comm, options);
}

HaloPlan::~HaloPlan() = default;
HaloPlan::HaloPlan(HaloPlan&&) noexcept = default;
HaloPlan& HaloPlan::operator=(HaloPlan&&) noexcept = default;

HaloPlan::State& HaloPlan::state() const {
  if (!state_) throw InputError("plan: it was moved from; use the one that it was moved to");
  return *state_;
}

void HaloPlan::start(const ExecutionSpace& space, const FieldParts& fields,
                     const PhaseObserver& observer) {
  state().start(space, fields.get(), observer);
}

void HaloPlan::finish(const ExecutionSpace& space, const PhaseObserver& observer) {
  state().finish(space, observer);
}

Transport HaloPlan::transport() const {
  return state().transport();
}

std::int64_t HaloPlan::device_bytes() const {
  return state().device_bytes();
}

}  // namespace halobench
