// The kind `ghost_layout`: a compact derivative, with its ghosts in buffers or in the field.
#include <numbers>

#include "core/units.hpp"
#include "halobench/input_error.hpp"
#include "halobench/platform/launch.hpp"
#include "suites/ghost_layout/waves.hpp"
#include "suites/parameters.hpp"

namespace halobench::bench {
namespace {

constexpr std::int64_t value_bytes = sizeof(double);
constexpr double counted_bytes_per_point = 48;  // three reads and three writes, as x3d2 counts
/// Past this, rounding in the differences of a sine would hide a fault from the check.
constexpr int max_points_on_all_ranks = 1 << 20;

std::vector<Parameter> line_parameters() {
  const auto length = [](const Parameter& one) { return one.in_group("length").naming(); };
  const auto width = [](const Parameter& one) { return one.in_group("width").naming(); };
  return {length({"n", Type::integer, 128, "Points of a line on each rank", min_line_points,
                  max_line_points}),
          length({"n_total",
                  Type::integer,
                  {},
                  "Or: on all ranks together",
                  min_line_points,
                  max_points_on_all_ranks})
              .growing(),
          width({"groups", Type::integer, 512, "Groups of 32 lines on a GPU, or of 16 on a CPU", 1,
                 max_line_groups}),
          width({"lines",
                 Type::integer,
                 {},
                 "Or: lines in all, a multiple of 32",
                 32,
                 1.0 * max_line_groups * lines_per_group(false)}),
          transport_parameter(Transport::direct),
          datatype_limit_parameter()};
}

int points_per_rank(const Workload& workload) {
  const int ranks = workload.ranks;
  const auto each = workload.find<std::int64_t>("n");
  const std::int64_t total = each ? *each * ranks : workload.get<std::int64_t>("n_total");
  if (total > max_points_on_all_ranks) {
    throw InputError("n: " + std::to_string(ranks) + " ranks make lines of over " +
                     std::to_string(max_points_on_all_ranks) + " points; lower it");
  }
  if (total % ranks != 0 || total / ranks < min_line_points) {
    throw InputError("n_total: " + std::to_string(ranks) + " ranks need equal shares of " +
                     std::to_string(min_line_points) + " or more; change it");
  }
  return static_cast<int>(total / ranks);
}

int count_groups(const Workload& workload) {
  if (const auto groups = workload.find<int>("groups")) return *groups;
  const int lines = workload.get<int>("lines");
  if (lines % lines_per_group(true) != 0)
    throw InputError("lines: they fill no whole groups; use a multiple of 32");
  return lines / group_width;
}

LineOptions read_options(const Workload& workload) {
  LineOptions options{.points = points_per_rank(workload),
                      .groups = count_groups(workload),
                      .transport = workload.chosen<Transport>(transport_parameter())};
  options.spacing = 2 * std::numbers::pi / (options.points * workload.ranks);
  return options;
}

std::int64_t values_in(const LineOptions& options, int rows) {
  return std::int64_t{rows} * options.groups * group_width;
}

/// Twice the scheme's truncation error, the rounding of the differences, and the dropped coupling.
double error_bound(const LineOptions& options) {
  const double squared = options.spacing * options.spacing;
  return 1e-3 * std::pow(squared, 3) + 2e-14 / squared + 20 * std::pow(0.19, options.points - 1);
}

class LineRun {
 public:
  LineRun(const LineOptions& options, const Ranks& ranks)
      : options_(options),
        ranks_(ranks),
        solver_(space_, ranks.comm(), options),
        input_(allocate<double>(space_, "halobench::lines::input",
                                values_in(options, options.points + 2 * options.ghost_rows()))),
        output_(allocate<double>(space_, "halobench::lines::output",
                                 values_in(options, options.points))),
        rows_(upload(space_, "halobench::check::rows", waves::tabulate_rows(options, ranks))),
        shares_(upload(space_, "halobench::check::shares",
                       waves::draw_shares(options.groups * group_width))) {
    Kokkos::parallel_for("halobench::check::load", sites(), data());
  }

  void run(const PhaseObserver& observer = {}) {
    solver_.run(space_, input_.data(), output_.data(), observer);
  }
  void fence() const { space_.fence(fence_label_); }

  Verdict check() {
    run();
    Verdict verdict{.useful_bytes = counted_bytes_per_point *
                                    static_cast<double>(values_in(options_, options_.points)),
                    .figures = {{"transport", to_string(solver_.transport())},
                                {"lines_per_group", group_width}}};
    std::uint64_t wrong_ghosts = 0;
    double error = 0;
    Kokkos::parallel_reduce("halobench::check::lines", sites(),
                            waves::Inspect{data(), std::int64_t{options_.points} * ranks_.rank()},
                            verdict.digest, wrong_ghosts, Kokkos::Max<double>(error));
    wrong_ghosts = ranks_.sum(wrong_ghosts);
    error = ranks_.max(error);
    if (std::isfinite(error)) verdict.figures.set("largest_error", error);
    if (wrong_ghosts > 0) {
      verdict.fault = "wrong ghosts: " + std::to_string(wrong_ghosts);
    } else if (error > error_bound(options_)) {
      verdict.fault = "the derivative is off by " + format_scientific(error) + ", where " +
                      format_scientific(error_bound(options_)) + " is allowed";
    }
    return verdict;
  }

 private:
  [[nodiscard]] LongRange sites() const {
    return {space_, 0, values_in(options_, options_.points + 2 * line_ghosts) / waves::Site::lanes};
  }
  [[nodiscard]] waves::Load data() const {
    return {{rows_.data(), shares_.data(), options_.points},
            solver_.lines_of(input_.data()),
            {output_.data(), std::int64_t{options_.points} * group_width}};
  }

  ExecutionSpace space_;
  LineOptions options_;
  const Ranks& ranks_;
  CompactDerivative solver_;
  DeviceArray<double> input_;
  DeviceArray<double> output_;
  DeviceArray<waves::SineAndCosine> rows_;
  DeviceArray<waves::SineAndCosine> shares_;
  std::string fence_label_ = "halobench::stencil::after_call";
};

Trial set_up(Workload& workload, const Variant& variant, const Ranks& ranks) {
  LineOptions options = read_options(workload);
  options.layout = variant.as<GhostLayout>();
  const auto lines = std::make_shared<LineRun>(options, ranks);
  return {.work = {[lines] { lines->run(); }, [lines] { lines->fence(); }},
          .check = [lines] { return lines->check(); },
          .phased_call = [lines](const PhaseObserver& observer) { lines->run(observer); },
          .time_limit = options.layout == GhostLayout::datatype
                            ? workload.find<double>("datatype_seconds")
                            : std::nullopt};
}

double least_bytes(Workload& workload) {
  const LineOptions options = read_options(workload);
  return 2.0 * workload.ranks *
         static_cast<double>(value_bytes * values_in(options, options.points));
}

Footprint footprint(Workload& workload, const Variants& /*variants*/, int /*rank*/) {
  const LineOptions options = read_options(workload);
  const std::int64_t sent = value_bytes * values_in(options, 2 * (line_ghosts + 1));
  const std::int64_t input = value_bytes * values_in(options, options.points + 2 * line_ghosts);
  const std::int64_t shares = value_bytes * values_in(options, 2);
  return {.device_bytes = 2 * input + 2 * sent + shares,
          .host_bytes = shares,
          .staging_bytes = 2 * sent,
          .boxes = 1,
          .values = input / value_bytes,
          .peers = workload.ranks > 2 ? 2 : 1,
          .message_bytes = sent};
}

SkipReason skip_reason(Workload& workload, const Variant& variant,
                       const TransportSupport& support) {
  if (auto reason = support.why_unusable(read_options(workload).transport)) return reason;
  if (variant.as<GhostLayout>() != GhostLayout::datatype) return std::nullopt;
  return support.why_unusable(Transport::datatype);
}

const bool is_registered =
    register_suite({.kind = "ghost_layout",
                    .help = "a compact derivative, with ghosts in buffers or in the field",
                    .parameters = line_parameters(),
                    // In the order of GhostLayout.
                    .variants = {{"separate", "The solver reads ghosts in the receive buffers",
                                  Origin::published, true, "derivative"},
                                 {"packed", "Ghosts in the field, packed and unpacked",
                                  Origin::published, true, "derivative"},
                                 {"datatype", "Ghosts in the field, moved by an MPI vector type",
                                  Origin::published, true, "derivative"}},
                    .set_up = set_up,
                    .least_bytes = least_bytes,
                    .footprint = footprint,
                    .skip_reason = skip_reason,
                    .columns = {{"Pack", "pack_seconds", Unit::seconds},
                                {"Exchange", "exchange_seconds", Unit::seconds},
                                {"Unpack", "unpack_seconds", Unit::seconds},
                                {"Solve", "solve_seconds", Unit::seconds},
                                {"Transport", "transport", Unit::text},
                                {"Error", "largest_error", Unit::scientific}},
                    .how_to_shrink = "lower n or groups",
                    .work_figures = {"lines_per_group"}});

}  // namespace
}  // namespace halobench::bench
