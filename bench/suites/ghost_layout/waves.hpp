#pragma once

#include <cmath>
#include <limits>
#include <vector>

#include "core/hash.hpp"
#include "core/ranks.hpp"
#include "halobench/stencil/compact_derivative.hpp"

// The input and the check of `ghost_layout`. Each line holds a sine of its own amplitude and phase
// over [0, 2 pi), so its second derivative is its negative.
namespace halobench::bench::waves {

inline constexpr double poison = std::numeric_limits<double>::quiet_NaN();
inline constexpr double infinity = std::numeric_limits<double>::infinity();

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

/// What one thread loads or checks: a row of a group on a CPU, and one value on a GPU. The ghost
/// rows are included.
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

/// Sets the points to their waves, and the ghosts and the output to NaN.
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

inline std::vector<SineAndCosine> tabulate_rows(const LineOptions& options, const Ranks& ranks) {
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
inline std::vector<SineAndCosine> draw_shares(int lines) {
  const auto share = [](std::uint64_t hash) { return 0.5 + small_integer(hash) * 0x1p-21; };
  std::vector<SineAndCosine> shares(lines);
  for (int line = 0; line < lines; ++line) {
    shares[line] = {share(hash_of(line, 0)), share(hash_of(line, 1))};
  }
  return shares;
}

}  // namespace halobench::bench::waves
