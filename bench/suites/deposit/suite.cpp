// The kind `deposit`: particle deposition in a HiPACE++ slice.
#include <algorithm>
#include <cmath>

#include "core/hash.hpp"
#include "suites/deposit/depositor.hpp"
#include "suites/mirror.hpp"
#include "suites/parameters.hpp"

namespace halobench::bench {
namespace {

enum class DepositMethod : std::uint8_t { global, shared, adaptive, reproducible };

// The choices are in the order of their enums.
const Parameter kernel_parameter =
    choice("kernel", "Plasma current, explicit sources, the beam's jz, or its jx and jy",
           {"current", "explicit", "beam", "beam_xy"})
        .naming();
const Parameter order_parameter =
    choice("order", "As born; moved by a wake; or as born, then permuted",
           {"lattice", "wake", "reordered", "sorted", "shuffled"});

std::vector<Parameter> deposit_parameters() {
  constexpr double most = max_particles;
  return with_tuning_parameters<DepositTuning>({
      kernel_parameter,
      Parameter{"n_cell", Type::integers_xy, 255, "Cells in the slice", 1, max_plane_size}.naming(),
      Parameter{"particles_per_cell", Type::number, 8, "On average", 0, most}
          .in_group("particles")
          .naming(),
      Parameter{"particles", Type::integer, {}, "Or: in all", 0, most}
          .in_group("particles")
          .naming(),
      order_parameter,
      Parameter{"beam_width",
                Type::numbers_xy,
                {},
                "Born Gaussian with this sigma, in cells, and not on a lattice",
                0,
                1e9}
          .naming(),
      {"shape_order", Type::integer, 2, "Degree of the particles' B-spline", 0, max_shape_order},
      Parameter{"tile_size",
                Type::integer,
                {},
                "For shared; without it, 16 on a GPU and 32 on a CPU",
                1,
                max_tile_size}
          .naming(),
      {"bad_particles", Type::integer, 0, "How many are put off the grid or made NaN", 0, most},
  });
}

DepositProblem read_problem(const Workload& workload) {
  DepositProblem problem{.kernel = workload.chosen<DepositKernel>(kernel_parameter),
                         .n_cell = workload.get<std::array<int, 2>>("n_cell"),
                         .order = workload.chosen<ParticleOrder>(order_parameter),
                         .beam_width = workload.find<std::array<double, 2>>("beam_width"),
                         .shape_order = workload.get<int>("shape_order"),
                         .tile_size = workload.find<int>("tile_size"),
                         .tuning = read_tuning<DepositTuning>(workload)};
  require_valid(problem.slice(), 0);
  const auto per_cell = workload.find<double>("particles_per_cell");
  problem.particles = per_cell ? std::llround(*per_cell * static_cast<double>(problem.cells()))
                               : workload.get<std::int64_t>("particles");
  require_particle_count(problem.particles);
  problem.bad_particles = std::min(workload.get<std::int64_t>("bad_particles"), problem.particles);
  return problem;
}

/// The inputs, outputs and reference, which all variants share.
struct DepositCase {
  explicit DepositCase(const Workload& workload)
      : problem(read_problem(workload)),
        inputs(problem),
        reference(problem, inputs),
        outputs(allocate_zeros(space, "halobench::bench::outputs", reference.sums.size())) {}

  void fence() const { space.fence("halobench::bench::deposit"); }

  /// Of one call on an empty grid.
  [[nodiscard]] Verdict inspect(const DepositCounts& counts) const {
    const Slice slice = problem.slice();
    const int planes = problem.outputs();
    const auto values = on_host(outputs);
    std::uint64_t digest = 0;
    std::int64_t cells_reached = 0;
    WrongValues wrong;
    std::int64_t at = 0;
    for (int j = -slice.nghost; j < slice.n_cell[1] + slice.nghost; ++j) {
      for (int i = -slice.nghost; i < slice.n_cell[0] + slice.nghost; ++i, ++at) {
        if (reference.sums[at * planes].terms > 0) ++cells_reached;
        for (int o = 0; o < planes; ++o) {
          const double value = values(at + o * slice.plane_size());
          const ExpectedSum& expected = reference.sums[at * planes + o];
          digest += digest_term({i, j, o}, value);
          if (!expected.admits(value)) wrong.add({i, j, o}, value, expected.sum);
        }
      }
    }
    const std::int64_t bytes_per_cell =
        std::int64_t{sizeof(double)} * (problem.fields() + 2L * planes);
    return {digest,
            describe_faults(wrong, counts.rejected + counts.retired, reference.rejected),
            static_cast<double>(problem.particle_bytes() + cells_reached * bytes_per_cell),
            {{"particles", problem.particles}, {"rejected", counts.rejected}}};
  }

  [[nodiscard]] bool is_grid_finite() const {
    const auto values = on_host(outputs);
    return std::all_of(values.data(), values.data() + values.size(),
                       [](double value) { return std::isfinite(value); });
  }

  ExecutionSpace space;
  DepositProblem problem;
  DepositInputs inputs;
  DepositReference reference;
  DeviceArray<double> outputs;
};

Trial set_up(Workload& workload, const Variant& variant, const Ranks& ranks) {
  constexpr std::array makers{make_global, make_shared_tiles, make_adaptive, make_reproducible};
  const DepositCase& slice = workload.shared<DepositCase>(workload);
  const Depositor depositor =
      makers.at(variant.number)({slice.problem, slice.inputs, slice.outputs.data()});
  const auto first_call_seconds = std::make_shared<double>(0);
  const auto fence = [&slice] { slice.fence(); };
  const auto check = [&slice, &ranks, depositor, first_call_seconds] {
    set_to_zero(slice.space, slice.outputs);
    slice.fence();
    DepositCounts counts;
    const double seconds = time_once(ranks, [&] { counts = depositor.run(); });
    if (*first_call_seconds == 0) *first_call_seconds = seconds;
    return slice.inspect(counts);
  };
  Trial trial{.work = {depositor.run, fence},
              .check = check,
              .repeats = 2,  // as the second call finds the workspace as the first left it
              .is_data_sound = [&slice] { return slice.is_grid_finite(); },
              .figures =
                  [depositor, first_call_seconds] {
                    return Values{{"first_call_seconds", *first_call_seconds},
                                  {"workspace_bytes", depositor.workspace_bytes()}};
                  }};
  if (depositor.bin) trial.parts.push_back({"binning", {depositor.bin, fence}});
  return trial;
}

double least_bytes(Workload& workload) {
  const DepositProblem problem = read_problem(workload);
  return static_cast<double>(problem.particle_bytes() + problem.grid_bytes());
}

std::int64_t most_workspace(const DepositProblem& problem, DepositMethod method) {
  if (method == DepositMethod::global) return 0;
  if (method == DepositMethod::shared)
    return problem.particle_bytes() / 6 + 3 * problem.plane_bytes();
  return problem.particle_bytes() + 3 * problem.grid_bytes();
}

Footprint footprint(Workload& workload, const Variants& variants, int /*rank*/) {
  const DepositProblem problem = read_problem(workload);
  const std::int64_t inputs = problem.particle_bytes() + problem.grid_bytes();
  std::int64_t workspace = 0;
  for (const Variant* variant : variants)
    workspace = std::max(workspace, most_workspace(problem, variant->as<DepositMethod>()));
  const std::int64_t cells = problem.slice().plane_size();
  const std::int64_t ordering = 2 * (problem.particles + cells) * std::int64_t{sizeof(int)};
  const std::int64_t reference = cells * problem.outputs() * std::int64_t{sizeof(ExpectedSum)};
  return {.device_bytes = inputs + workspace,
          .host_bytes = std::max(ordering, reference),
          .staging_bytes = inputs,
          .boxes = 1,
          .values = inputs / std::int64_t{sizeof(double)}};
}

SkipReason skip_reason(Workload& workload, const Variant& variant,
                       const TransportSupport& /*support*/) {
  const DepositProblem problem = read_problem(workload);
  if (variant.as<DepositMethod>() != DepositMethod::shared || !problem.tile_size)
    return std::nullopt;
  const int largest = largest_tile_size(problem);
  if (*problem.tile_size <= largest) return std::nullopt;
  return "its tiles do not fit this GPU's scratch memory; use a tile_size up to " +
         std::to_string(largest);
}

const bool is_registered = register_suite(
    {.kind = "deposit",
     .help = "particle deposition in a HiPACE++ slice",
     .parameters = deposit_parameters(),
     // In the order of DepositMethod.
     .variants = {{"global", "A thread for each particle, and atomic adds", Origin::published,
                   false},
                  {"shared", "Tiles: in scratch memory on a GPU, in four colours on a CPU",
                   Origin::published, false},
                  {"adaptive", "Bins runs of particles, and splits crowded tiles", Origin::ours,
                   false},
                  {"reproducible", "Adaptive with exact sums: the same bits everywhere"}},
     .set_up = set_up,
     .least_bytes = least_bytes,
     .footprint = footprint,
     .skip_reason = skip_reason,
     .is_for_one_rank = true,
     .columns = {{"ns / particle", "particles", Unit::nanoseconds_each},
                 {"Binning", "binning_seconds", Unit::seconds},
                 {"First call", "first_call_seconds", Unit::seconds},
                 {"Extra memory", "workspace_bytes", Unit::bytes},
                 {"Rejected", "rejected", Unit::count}},
     .how_to_shrink = "lower n_cell or the particles"});

}  // namespace
}  // namespace halobench::bench
