#include "core/suite.hpp"

#include <fmt/format.h>

#include <cmath>
#include <numbers>

#include "halobench/input_error.hpp"
#include "halobench/platform/vendor.hpp"
#include "suites/ghost_layout/bench.hpp"
#include "suites/transports.hpp"

namespace halobench::bench {
namespace {

constexpr std::int64_t value_bytes = sizeof(double);
constexpr double counted_bytes_per_point = 48;  // three reads and three writes, as x3d2 counts
/// Past this, rounding in the differences of a sine would hide a fault from the check.
constexpr int max_points_on_all_ranks = 1 << 20;

// In the order of GhostLayout.
const std::vector<Variant> layouts{
    {"separate", Origin::published, "derivative", "The solver reads ghosts in the receive buffers"},
    {"packed", Origin::published, "derivative", "Ghosts in the field, packed and unpacked"},
    {"datatype", Origin::published, "derivative",
     "Ghosts in the field, moved by an MPI vector type"}};

std::vector<Parameter> line_parameters() {
  return {{.name = "n",
           .type = Type::integer,
           .default_value = 128,
           .help = "Points of a line on each rank",
           .min = min_line_points,
           .max = max_line_points,
           .group = "length",
           .names_case = true},
          {.name = "n_total",
           .type = Type::integer,
           .default_value = nullptr,
           .help = "Or: on all ranks together",
           .min = min_line_points,
           .max = max_points_on_all_ranks,
           .group = "length",
           .names_case = true,
           .growth = Growth::with_ranks},
          {.name = "groups",
           .type = Type::integer,
           .default_value = 512,
           .help = "Groups of 32 lines on a GPU, or of 16 on a CPU",
           .min = 1,
           .max = max_line_groups,
           .group = "width",
           .names_case = true},
          {.name = "lines",
           .type = Type::integer,
           .default_value = nullptr,
           .help = "Or: lines in all, a multiple of 32",
           .min = 32,
           .max = 1.0 * max_line_groups * lines_per_group(false),
           .group = "width",
           .names_case = true},
          transport_parameter(Transport::direct),
          datatype_limit_parameter()};
}

/// Twice the scheme's truncation error, the rounding of the differences, and the dropped coupling.
double error_bound(const LineOptions& options) {
  const double squared = options.spacing * options.spacing;
  return 1e-3 * std::pow(squared, 3) + 2e-14 / squared + 20 * std::pow(0.19, options.points - 1);
}

class LineTrial final : public Trial {
 public:
  LineTrial(const LineOptions& options, const Ranks& ranks, std::optional<double> time_limit)
      : options_(options), ranks_(ranks), bench_(options, ranks), time_limit_(time_limit) {}

  Verdict check(bool /*may_repeat*/) override {
    call();
    return inspect();
  }
  void call() override { bench_.run({}); }
  void fence() override { bench_.fence(); }
  bool is_data_sound() override { return inspect().fault.empty(); }
  PhasedCall phased_call() override {
    return [this](const PhaseObserver& observer) { bench_.run(observer); };
  }
  [[nodiscard]] std::optional<double> time_limit() const override { return time_limit_; }
  Json figures() override { return Json::object(); }

 private:
  Verdict inspect() {
    const LineFindings found = bench_.inspect();
    const std::uint64_t wrong_ghosts = ranks_.sum(found.wrong_ghosts);
    const double error = ranks_.max(found.largest_error);
    const int width = lines_per_group(is_gpu_build());
    const double points = 1.0 * options_.points * options_.groups * width * ranks_.size();
    Verdict verdict{format_digest(ranks_.sum(found.digest)),
                    "",
                    counted_bytes_per_point * points,
                    {{"transport", to_string(bench_.transport())}, {"lines_per_group", width}}};
    if (std::isfinite(error)) verdict.figures["largest_error"] = error;
    if (wrong_ghosts > 0) {
      verdict.fault = fmt::format("wrong ghosts: {}", wrong_ghosts);
    } else if (error > error_bound(options_)) {
      verdict.fault = fmt::format("the derivative is off by {:.1e}, where {:.1e} is allowed", error,
                                  error_bound(options_));
    }
    return verdict;
  }

  LineOptions options_;
  const Ranks& ranks_;
  LineBench bench_;
  std::optional<double> time_limit_;
};

int points_per_rank(const Json& parameters, int ranks) {
  const std::int64_t total =
      parameters.value("n_total", parameters.value("n", std::int64_t{0}) * ranks);
  if (total > max_points_on_all_ranks) {
    throw InputError(fmt::format("n: {} ranks make lines of over {} points; lower it", ranks,
                                 max_points_on_all_ranks));
  }
  if (total % ranks != 0 || total / ranks < min_line_points) {
    throw InputError(fmt::format("n_total: {} ranks need equal shares of {} or more; change it",
                                 ranks, min_line_points));
  }
  return static_cast<int>(total / ranks);
}

int count_groups(const Json& parameters) {
  if (parameters.contains("groups")) return parameters["groups"];
  const int lines = parameters["lines"];
  if (lines % lines_per_group(true) != 0)
    throw InputError("lines: they fill no whole groups; use a multiple of 32");
  return lines / lines_per_group(is_gpu_build());
}

class LineWorkload final : public Workload {
 public:
  LineWorkload(const Json& parameters, int ranks)
      : options_{.points = points_per_rank(parameters, ranks),
                 .groups = count_groups(parameters),
                 .transport = transport_of(parameters)},
        datatype_seconds_(parameters["datatype_seconds"]),
        ranks_(ranks) {
    options_.spacing = 2 * std::numbers::pi / (options_.points * ranks);
  }

  [[nodiscard]] double least_bytes() const override {
    return 2.0 * ranks_ * options_.points * static_cast<double>(row_bytes());
  }

  Footprint footprint(const std::vector<const Variant*>& /*variants*/, int /*rank*/) override {
    const std::int64_t sent = row_bytes() * 2 * (line_ghosts + 1);
    const std::int64_t input = row_bytes() * (options_.points + 2 * line_ghosts);
    const std::int64_t shares = 2 * row_bytes();
    return {.device_bytes = 2 * input + 2 * sent + shares,
            .host_bytes = shares,
            .staging_bytes = 2 * sent,
            .boxes = 1,
            .values = input / value_bytes,
            .peers = ranks_ > 2 ? 2 : 1,
            .message_bytes = sent};
  }

  [[nodiscard]] std::optional<std::string> skip_reason(
      const Variant& variant, const TransportSupport& support) const override {
    const auto of_buffers = support.why_unusable(options_.transport);
    return of_buffers || variant.name != "datatype" ? of_buffers
                                                    : support.why_unusable(Transport::datatype);
  }

  std::unique_ptr<Trial> set_up(const Variant& variant, const Ranks& ranks) override {
    options_.layout = variant_of<GhostLayout>(layouts, variant);
    const bool is_limited = options_.layout == GhostLayout::datatype;
    return std::make_unique<LineTrial>(
        options_, ranks, is_limited ? std::optional(datatype_seconds_) : std::nullopt);
  }

 private:
  [[nodiscard]] std::int64_t row_bytes() const {
    return value_bytes * options_.groups * lines_per_group(is_gpu_build());
  }

  LineOptions options_;
  double datatype_seconds_;
  int ranks_;
};

const bool is_registered =
    register_suite({.kind = "ghost_layout",
                    .help = "a compact derivative, with ghosts in buffers or in the field",
                    .parameters = line_parameters(),
                    .variants = layouts,
                    .make_workload =
                        [](const Json& parameters, int ranks, InputFiles& /*files*/) {
                          return std::make_unique<LineWorkload>(parameters, ranks);
                        },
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
