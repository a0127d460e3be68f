#include "suites/ghost_layout/bench.hpp"

#include <cmath>
#include <limits>
#include <vector>

#include "halobench/stencil/compact_derivative.hpp"
#include "suites/hash.hpp"

namespace halobench::bench {
namespace {

using Rows = Kokkos::RangePolicy<ExecutionSpace, Kokkos::IndexType<std::int64_t>>;

constexpr double poison = std::numeric_limits<double>::quiet_NaN();
constexpr double infinity = std::numeric_limits<double>::infinity();

struct SineAndCosine {
  double sine;
  double cosine;
};

/// Each line mixes sin x and cos x in its own way, so no two ghosts are alike.
struct Waves {
  const SineAndCosine* rows;   ///< from the first ghost on
  const SineAndCosine* lines;  ///< their shares
  int points;

  [[nodiscard]] KOKKOS_FUNCTION double at(int group, int row, int lane) const {
    const SineAndCosine x = rows[row + line_ghosts];
    const SineAndCosine share = lines[group * group_width + lane];
    return share.sine * x.sine + share.cosine * x.cosine;
  }
};

/// Each kernel takes one row of a group, on a CPU; one value, on a GPU. Ghost rows count.
struct Site {
  static constexpr int lanes = on_gpu ? 1 : group_width;

  int group, row, first_lane;

  KOKKOS_FUNCTION Site(std::int64_t number, int points)
      : group(static_cast<int>(number * lanes / group_width / (points + 2 * line_ghosts))),
        row(static_cast<int>(number * lanes / group_width % (points + 2 * line_ghosts)) -
            line_ghosts),
        first_lane(static_cast<int>(number * lanes % group_width)) {}

  [[nodiscard]] KOKKOS_FUNCTION double* in(const GhostedLines& lines, int points) const {
    if (row < 0) return lines.low.row(group, row + line_ghosts);
    return row < points ? lines.points.row(group, row) : lines.high.row(group, row - points);
  }
};

struct Load {
  Waves waves;
  GhostedLines input;
  GroupRows output;

  KOKKOS_FUNCTION void operator()(std::int64_t number) const {
    const Site site(number, waves.points);
    const bool is_ghost = site.row < 0 || site.row >= waves.points;
    double* const values = site.in(input, waves.points);
    for (int lane = site.first_lane; lane < site.first_lane + Site::lanes; ++lane) {
      values[lane] = is_ghost ? poison : waves.at(site.group, site.row, lane);
      if (!is_ghost) output.row(site.group, site.row)[lane] = poison;
    }
  }
};

struct Inspect {
  Load data;
  std::int64_t first_row;  ///< of this rank, along the whole line

  KOKKOS_FUNCTION void operator()(std::int64_t number, std::uint64_t& digest,
                                  std::uint64_t& wrong_ghosts, double& largest_error) const {
    const Site site(number, data.waves.points);
    const bool is_ghost = site.row < 0 || site.row >= data.waves.points;
    const double* const values =
        is_ghost ? site.in(data.input, data.waves.points) : data.output.row(site.group, site.row);
    const std::uint64_t seed = hash_of(first_row + site.row);
    for (int lane = site.first_lane; lane < site.first_lane + Site::lanes; ++lane) {
      const double wave = data.waves.at(site.group, site.row, lane);
      if (is_ghost) {
        wrong_ghosts += values[lane] == wave ? 0 : 1;
        continue;
      }
      const double error = Kokkos::abs(values[lane] + wave);
      largest_error = Kokkos::isnan(error) ? infinity : Kokkos::max(error, largest_error);
      digest += extend_hash(seed, site.group * group_width + lane,
                            Kokkos::bit_cast<std::uint64_t>(values[lane] + 0.0));
    }
  }
};

std::vector<SineAndCosine> tabulate_rows(const LineOptions& options, const Ranks& ranks) {
  const std::int64_t total = std::int64_t{options.points} * ranks.size();
  std::vector<SineAndCosine> rows;
  for (int row = -line_ghosts; row < options.points + line_ghosts; ++row) {
    const auto wrapped = (std::int64_t{options.points} * ranks.rank() + row + total) % total;
    const double x = static_cast<double>(wrapped) * options.spacing;
    rows.push_back({std::sin(x), std::cos(x)});
  }
  return rows;
}

/// From 0.25 to 0.75, so that amplitudes are about one.
std::vector<SineAndCosine> draw_shares(int lines) {
  const auto share = [](std::uint64_t hash) { return 0.5 + small_integer(hash) * 0x1p-21; };
  std::vector<SineAndCosine> shares(lines);
  for (int line = 0; line < lines; ++line) {
    shares[line] = {share(hash_of(line, 0)), share(hash_of(line, 1))};
  }
  return shares;
}

}  // namespace

struct LineBench::State {
  State(const LineOptions& given, const Ranks& ranks)
      : options(given),
        first_row(std::int64_t{options.points} * ranks.rank()),
        solver(space, ranks.comm(), options),
        input(allocate<double>(space, "halobench::lines::input",
                               values_in(options.points + 2 * options.ghost_rows()))),
        output(allocate<double>(space, "halobench::lines::output", values_in(options.points))),
        rows(upload(space, "halobench::check::rows", tabulate_rows(options, ranks))),
        shares(
            upload(space, "halobench::check::shares", draw_shares(options.groups * group_width))) {}

  [[nodiscard]] std::int64_t values_in(int row_count) const {
    return std::int64_t{row_count} * options.groups * group_width;
  }
  [[nodiscard]] Rows sites() const {
    return {space, 0, values_in(options.points + 2 * line_ghosts) / Site::lanes};
  }
  [[nodiscard]] Load data() const {
    return {{rows.data(), shares.data(), options.points},
            solver.lines_of(input.data()),
            {output.data(), std::int64_t{options.points} * group_width}};
  }

  ExecutionSpace space;
  LineOptions options;
  std::int64_t first_row;
  CompactDerivative solver;
  DeviceArray<double> input;
  DeviceArray<double> output;
  DeviceArray<SineAndCosine> rows;
  DeviceArray<SineAndCosine> shares;
  std::string fence_label = "halobench::stencil::after_call";
};

LineBench::LineBench(const LineOptions& options, const Ranks& ranks)
    : state_(std::make_unique<State>(options, ranks)) {
  Kokkos::parallel_for("halobench::check::load", state_->sites(), state_->data());
}

LineBench::~LineBench() = default;

void LineBench::run(const PhaseObserver& observer) {
  state_->solver.run(state_->space, state_->input.data(), state_->output.data(), observer);
}

void LineBench::fence() {
  state_->space.fence(state_->fence_label);
}

LineFindings LineBench::inspect() const {
  LineFindings found;
  Kokkos::parallel_reduce("halobench::check::lines", state_->sites(),
                          Inspect{state_->data(), state_->first_row}, found.digest,
                          found.wrong_ghosts, Kokkos::Max<double>(found.largest_error));
  return found;
}

Transport LineBench::transport() const {
  return state_->solver.transport();
}

}  // namespace halobench::bench
