#include "halobench/stencil/compact_derivative.hpp"

#include <algorithm>
#include <string>

#include "halobench/input_error.hpp"
#include "halobench/messages/detail/channel.hpp"
#include "halobench/messages/detail/datatypes.hpp"
#include "halobench/platform/communicator.hpp"
#include "halobench/platform/fingerprint.hpp"
#include "halobench/platform/ieee_arithmetic.hpp"
#include "halobench/platform/launch.hpp"
#include "halobench/stencil/detail/line_kernels.hpp"

namespace halobench {
namespace {

using detail::Ends;

void require_valid(const LineOptions& options) {
  if (options.points < min_line_points || options.points > max_line_points) {
    throw InputError("points: the solver cannot take " + std::to_string(options.points) + "; use " +
                     std::to_string(min_line_points) + " to " + std::to_string(max_line_points));
  }
  if (options.groups < 1 || options.groups > max_line_groups) {
    throw InputError("groups: use 1 to " + std::to_string(max_line_groups));
  }
  if (options.transport > Transport::direct) {
    throw InputError("transport: the solver's buffers are staged or direct; use one of those");
  }
}

/// Messages to and from a rank's two neighbours. On one or two ranks those are the same, so the
/// receives are listed in the order that the values were sent: leftwards first.
class Ring {
 public:
  Ring(const detail::ChannelSetup& setup, const LineOptions& options)
      : setup_(setup), options_(options) {
    const int rank = rank_in(setup.connection.comm());
    const int ranks = size_of(setup.connection.comm());
    left_ = (rank + ranks - 1) % ranks;
    right_ = (rank + 1) % ranks;
  }

  [[nodiscard]] std::vector<int> neighbours() const { return {left_, right_}; }

  /// Each buffer holds `rows` rows of every group for the low end, then as many for the high end.
  [[nodiscard]] std::unique_ptr<detail::Channel> between_buffers(int rows,
                                                                 Transport transport) const {
    const std::int64_t size = std::int64_t{sizeof(double)} * rows * group_width * options_.groups;
    const detail::MessageLists<> lists{{{left_, 0, size}, {right_, size, size}},
                                       {{right_, size, size}, {left_, 0, size}}};
    return transport == Transport::staged ? make_staged_channel(setup_, lists)
                                          : make_direct_channel(setup_, lists);
  }

  [[nodiscard]] std::unique_ptr<detail::Channel> between_fields() const {
    const int points = options_.points;
    const auto rows = [&](int peer, std::int64_t first) {
      const detail::StridedBlock block{first * group_width,
                                       {line_ghosts * group_width, options_.groups, 1},
                                       {1, std::int64_t{points + 2 * line_ghosts} * group_width}};
      return detail::StridedMessage{peer, {block}};
    };
    const detail::MessageLists<detail::StridedMessage> lists{
        {rows(left_, line_ghosts), rows(right_, points)},
        {rows(right_, points + line_ghosts), rows(left_, 0)}};
    return make_datatype_channel(setup_, std::make_shared<detail::Datatypes>(
                                             lists, sizeof(double), setup_.max_message_bytes));
  }

 private:
  detail::ChannelSetup setup_;
  const LineOptions& options_;
  int left_ = 0;
  int right_ = 0;
};

}  // namespace

struct CompactDerivative::State {
  State(const ExecutionSpace& space, MPI_Comm original, const LineOptions& given)
      : options(given), connection(original) {
    MPI_Comm comm = connection.comm();
    require_agreement(comm, {{"points", Fingerprint::of(options.points)},
                             {"groups", Fingerprint::of(options.groups)},
                             {"layout", Fingerprint::of(options.layout)},
                             {"transport", Fingerprint::of(options.transport)}});
    const Ring ring({space, connection}, options);
    const TransportSupport support = TransportSupport::of(comm);
    succeed_or_throw_together(comm, [&] {
      require_valid(options);
      schedule = choose_schedule(options.schedule);
      detail::require_ieee_arithmetic<CompactDerivative>(space, detail::FusedMultiplyAdd::refused);
      const Transport of_buffers = support.choose(options.transport);
      const bool uses_datatype = options.layout == GhostLayout::datatype;
      if (uses_datatype) static_cast<void>(support.choose(Transport::datatype));
      ghosts =
          uses_datatype ? ring.between_fields() : ring.between_buffers(line_ghosts, of_buffers);
      end_values = ring.between_buffers(1, of_buffers);
      const detail::Elimination elimination = detail::eliminate(options.points);
      factors = upload(space, "halobench::stencil::factors", elimination.rows);
      first_scale = elimination.first_scale;
      std::ranges::copy(detail::stencil_weights(options.spacing), weights.data());
    });
    connection.watch(ring.neighbours());
  }

  [[nodiscard]] Ends ends_in(std::byte* bytes, int rows) const {
    auto* const buffer = reinterpret_cast<double*>(bytes);
    const std::int64_t stride = std::int64_t{rows} * group_width;
    return {{buffer, stride}, {buffer + stride * options.groups, stride}};
  }

  template <int Lanes, class Kernel>
  void launch(const ExecutionSpace& space, const char* label, const Kernel& kernel) const {
    Kokkos::parallel_for(label, Range(space, 0, options.groups * (group_width / Lanes)), kernel);
  }

  void exchange(const ExecutionSpace& space, detail::Channel& channel, double* field) {
    const ToolRegion region("halobench::stencil::exchange");
    space.fence(fence_label);
    connection.begin_call();
    channel.send({.field = reinterpret_cast<std::byte*>(field)});
    connection.mark_posted();
    while (!channel.poll() || !channel.has_sent()) {
    }
    connection.end_call();
  }

  template <int Lanes, bool HasSeparateGhosts>
  void solve(const ExecutionSpace& space, const GhostedLines& lines, const GroupRows& output) {
    launch<Lanes>(space, "halobench::stencil::sweeps",
                  detail::Sweeps<Lanes, HasSeparateGhosts>{
                      lines, output, ends_in(end_values->send_buffer(), 1), factors.data(), weights,
                      first_scale, options.points});
    exchange(space, *end_values, nullptr);
    launch<Lanes>(space, "halobench::stencil::substitution",
                  detail::Substitution<Lanes>{output, ends_in(end_values->receive_buffer(), 1),
                                              factors.data(), options.points});
  }

  template <int Lanes>
  void run(const ExecutionSpace& space, double* input, const GhostedLines& lines, double* output,
           const PhaseObserver& observer) {
    const GhostLayout layout = options.layout;
    const int points = options.points;
    if (layout != GhostLayout::datatype) {
      const GroupRows last_rows{lines.points.row(0, points - line_ghosts),
                                lines.points.group_stride};
      launch<Lanes>(space, "halobench::stencil::pack",
                    detail::CopyEnds<Lanes>{{lines.points, last_rows},
                                            ends_in(ghosts->send_buffer(), line_ghosts)});
      end_phase(observer, "pack");
    }
    exchange(space, *ghosts, input);
    end_phase(observer, "exchange");
    if (layout == GhostLayout::packed) {
      launch<Lanes>(space, "halobench::stencil::unpack",
                    detail::CopyEnds<Lanes>{ends_in(ghosts->receive_buffer(), line_ghosts),
                                            {lines.low, lines.high}});
      end_phase(observer, "unpack");
    }
    GroupRows result;
    result.first = output;
    result.group_stride = std::int64_t{points} * group_width;
    if (layout == GhostLayout::separate) {
      solve<Lanes, true>(space, lines, result);
    } else {
      solve<Lanes, false>(space, lines, result);
    }
    end_phase(observer, "solve");
  }

  LineOptions options;
  Schedule schedule{};
  detail::Connection connection;
  std::unique_ptr<detail::Channel> ghosts;
  std::unique_ptr<detail::Channel> end_values;
  DeviceArray<detail::RowFactors> factors;
  Kokkos::Array<double, 9> weights{};
  double first_scale = 0;
  std::string fence_label = "halobench::stencil::before_send";
};

CompactDerivative::CompactDerivative(const ExecutionSpace& space, MPI_Comm comm,
                                     const LineOptions& options)
    : state_(std::make_unique<State>(space, comm, options)) {}

CompactDerivative::~CompactDerivative() = default;

void CompactDerivative::run(const ExecutionSpace& space, double* input, double* output,
                            const PhaseObserver& observer) {
  const GhostedLines lines = lines_of(input);
  with_schedule(state_->schedule, [&]<Schedule How>() {
    state_->run<detail::lanes_of(How)>(space, input, lines, output, observer);
  });
}

GhostedLines CompactDerivative::lines_of(double* input) const {
  const LineOptions& options = state_->options;
  GroupRows rows;
  rows.first = input;
  rows.group_stride = std::int64_t{options.points + 2 * options.ghost_rows()} * group_width;
  if (options.layout == GhostLayout::separate) {
    const Ends ghosts = state_->ends_in(state_->ghosts->receive_buffer(), line_ghosts);
    return {ghosts.low, rows, ghosts.high};
  }
  return {rows,
          {rows.row(0, line_ghosts), rows.group_stride},
          {rows.row(0, line_ghosts + options.points), rows.group_stride}};
}

Transport CompactDerivative::transport() const {
  return state_->ghosts->transport();
}

}  // namespace halobench
