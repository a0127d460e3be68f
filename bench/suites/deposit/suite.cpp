#include "core/suite.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "suites/deposit/bench.hpp"
#include "suites/particle_check.hpp"
#include "suites/tuning_parameters.hpp"

namespace halobench::bench {
namespace {

// Each list is in the order of its enum.
const std::vector<std::string> kernels{"current", "explicit", "beam", "beam_xy"};
const std::vector<std::string> orders{"lattice", "wake", "reordered", "sorted", "shuffled"};
const std::vector<Variant> methods{
    {"global", Origin::published, "deposit", "A thread for each particle, and atomic adds", false},
    {"shared", Origin::published, "deposit",
     "Tiles: in scratch memory on a GPU, in four colours on a CPU", false},
    {"adaptive", Origin::ours, "deposit", "Bins runs of particles, and splits crowded tiles",
     false},
    {"reproducible", Origin::ours, "deposit",
     "Adaptive with exact sums: the same bits everywhere"}};

std::vector<Parameter> deposit_parameters() {
  constexpr double most = max_particles;
  return {
      {.name = "kernel",
       .type = Type::choice,
       .default_value = "current",
       .help = "Plasma current, explicit sources, the beam's jz, or its jx and jy",
       .choices = kernels,
       .names_case = true},
      {.name = "n_cell",
       .type = Type::integers_xy,
       .default_value = 255,
       .help = "Cells in the slice",
       .min = 1,
       .max = max_plane_size,
       .names_case = true},
      {.name = "particles_per_cell",
       .type = Type::number,
       .default_value = 8,
       .help = "On average",
       .max = most,
       .group = "particles",
       .names_case = true},
      {.name = "particles",
       .type = Type::integer,
       .default_value = nullptr,
       .help = "Or: in all",
       .max = most,
       .group = "particles",
       .names_case = true},
      {.name = "order",
       .type = Type::choice,
       .default_value = "lattice",
       .help = "As born; moved by a wake; or as born, then permuted",
       .choices = orders},
      {.name = "beam_width",
       .type = Type::numbers_xy,
       .default_value = nullptr,
       .help = "Born Gaussian with this sigma, in cells, and not on a lattice",
       .max = 1e9,
       .names_case = true},
      {"shape_order", Type::integer, 2, "Degree of the particles' B-spline", 0, max_shape_order},
      {.name = "tile_size",
       .type = Type::integer,
       .default_value = nullptr,
       .help = "For shared; without it, 16 on a GPU and 32 on a CPU",
       .min = 1,
       .max = max_tile_size,
       .names_case = true},
      {"bad_particles", Type::integer, 0, "How many are put off the grid or made NaN", 0, most},
  };
}

DepositProblem read_problem(const Json& parameters) {
  DepositProblem problem;
  problem.kernel = choice_of<DepositKernel>(kernels, parameters["kernel"]);
  problem.n_cell = parameters["n_cell"];
  problem.order = choice_of<ParticleOrder>(orders, parameters["order"]);
  problem.shape_order = parameters["shape_order"];
  if (parameters.contains("beam_width"))
    problem.beam_width = parameters["beam_width"].get<std::array<double, 2>>();
  if (parameters.contains("tile_size")) problem.tile_size = parameters["tile_size"].get<int>();
  problem.tuning = read_tuning<DepositTuning>(parameters);
  require_valid(problem.slice(), 0);
  problem.particles = parameters.contains("particles")
                          ? parameters["particles"].get<std::int64_t>()
                          : std::llround(parameters["particles_per_cell"].get<double>() *
                                         static_cast<double>(problem.cells()));
  require_particle_count(problem.particles);
  problem.bad_particles =
      std::min(parameters["bad_particles"].get<std::int64_t>(), problem.particles);
  return problem;
}

class DepositTrial final : public Trial {
 public:
  DepositTrial(DepositBench& bench, const DepositProblem& problem, DepositMethod method)
      : bench_(bench), problem_(problem), method_(method), binning_(bench) {
    bench_.use(method);
  }

  /// Twice, as the second call finds the workspace as the first left it.
  Verdict check(bool may_repeat) override {
    first_call_seconds_ = time_once(Ranks(), [&] { call(); });
    const DepositOutcome first = bench_.inspect();
    if (may_repeat) {
      bench_.empty_grid();
      call();
    }
    const DepositOutcome second = may_repeat ? bench_.inspect() : first;
    std::string fault = first.fault.empty() ? second.fault : first.fault;
    if (fault.empty() && method_ == DepositMethod::reproducible && first.digest != second.digest) {
      fault = "two calls gave different bits";
    }
    const std::int64_t bytes_per_cell =
        std::int64_t{sizeof(double)} * (problem_.fields() + std::int64_t{2} * problem_.outputs());
    const std::int64_t floor_bytes =
        problem_.particle_bytes() + first.cells_reached * bytes_per_cell;
    return {format_digest(first.digest),
            fault,
            static_cast<double>(floor_bytes),
            {{"particles", problem_.particles}, {"rejected", first.rejected}}};
  }

  void call() override { bench_.run(); }
  void fence() override { bench_.fence(); }
  bool is_data_sound() override { return bench_.is_grid_finite(); }

  std::vector<Part> parts() override {
    if (method_ == DepositMethod::global) return {};
    return {{"binning", &binning_}};
  }

  Json figures() override {
    return {{"first_call_seconds", first_call_seconds_},
            {"workspace_bytes", bench_.workspace_bytes()}};
  }

 private:
  struct Binning final : Timed {
    explicit Binning(DepositBench& used) : bench(used) {}
    void call() override { bench.bin(); }
    void fence() override { bench.fence(); }

    DepositBench& bench;
  };

  DepositBench& bench_;
  const DepositProblem& problem_;
  DepositMethod method_;
  Binning binning_;
  double first_call_seconds_ = 0;
};

class DepositWorkload final : public Workload {
 public:
  DepositWorkload(const Json& parameters, int ranks)
      : problem_(read_problem(parameters)), ranks_(ranks) {}

  [[nodiscard]] double least_bytes() const override {
    return static_cast<double>(problem_.particle_bytes() + problem_.grid_bytes());
  }

  Footprint footprint(const std::vector<const Variant*>& variants, int /*rank*/) override {
    const std::int64_t inputs = problem_.particle_bytes() + problem_.grid_bytes();
    std::int64_t workspace = 0;
    for (const Variant* variant : variants)
      workspace = std::max(workspace, most_workspace(method_of(*variant)));
    const std::int64_t cells = problem_.slice().plane_size();
    const std::int64_t ordering = 2 * (problem_.particles + cells) * std::int64_t{sizeof(int)};
    const std::int64_t reference = cells * problem_.outputs() * std::int64_t{sizeof(ExpectedSum)};
    return {.device_bytes = inputs + workspace,
            .host_bytes = std::max(ordering, reference),
            .staging_bytes = inputs,
            .boxes = 1,
            .values = inputs / std::int64_t{sizeof(double)}};
  }

  [[nodiscard]] std::optional<std::string> skip_reason(
      const Variant& variant, const TransportSupport& /*support*/) const override {
    if (auto reason = one_device_skip_reason(ranks_)) return reason;
    if (method_of(variant) != DepositMethod::shared || !problem_.tile_size) return std::nullopt;
    const int largest = DepositBench::largest_tile_size(problem_);
    if (*problem_.tile_size <= largest) return std::nullopt;
    return fmt::format("its tiles do not fit this GPU's scratch memory; use a tile_size up to {}",
                       largest);
  }

  std::unique_ptr<Trial> set_up(const Variant& variant, const Ranks& /*ranks*/) override {
    if (!bench_) bench_ = std::make_unique<DepositBench>(problem_);
    return std::make_unique<DepositTrial>(*bench_, problem_, method_of(variant));
  }

 private:
  static DepositMethod method_of(const Variant& variant) {
    return variant_of<DepositMethod>(methods, variant);
  }

  [[nodiscard]] std::int64_t most_workspace(DepositMethod method) const {
    if (method == DepositMethod::global) return 0;
    if (method == DepositMethod::shared)
      return problem_.particle_bytes() / 6 + 3 * problem_.plane_bytes();
    return problem_.particle_bytes() + 3 * problem_.grid_bytes();
  }

  DepositProblem problem_;
  int ranks_;
  std::unique_ptr<DepositBench> bench_;
};

const bool is_registered =
    register_suite({.kind = "deposit",
                    .help = "particle deposition in a HiPACE++ slice",
                    .parameters = with_tuning_parameters<DepositTuning>(deposit_parameters()),
                    .variants = methods,
                    .make_workload =
                        [](const Json& parameters, int ranks, InputFiles& /*files*/) {
                          return std::make_unique<DepositWorkload>(parameters, ranks);
                        },
                    .columns = {{"ns / particle", "particles", Unit::nanoseconds_each},
                                {"Binning", "binning_seconds", Unit::seconds},
                                {"First call", "first_call_seconds", Unit::seconds},
                                {"Extra memory", "workspace_bytes", Unit::bytes},
                                {"Rejected", "rejected", Unit::count}},
                    .how_to_shrink = "lower n_cell or the particles"});

}  // namespace
}  // namespace halobench::bench
