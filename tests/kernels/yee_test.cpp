#include <gtest/gtest.h>

#include <algorithm>
#include <limits>
#include <numeric>
#include <random>

#include "halobench/input_error.hpp"
#include "spline.hpp"
#include "yee_rig.hpp"

namespace halobench::test {
namespace {

using Real = long double;
using Sums = std::vector<Real>;

constexpr std::array methods{YeeMethod::global, YeeMethod::shared, YeeMethod::adaptive,
                             YeeMethod::reproducible};
constexpr std::array schemes{CurrentScheme::esirkepov, CurrentScheme::direct};
constexpr double cell_volume = yee_cell_size[0] * yee_cell_size[1] * yee_cell_size[2];

/// Hot, so that many cross cells and boxes: along y they move up to a whole cell. Three quarters
/// crowd into two cells of x, so that some tiles are full and others nearly empty.
std::vector<Charge> plasma(int count) {
  std::mt19937_64 engine(count);
  std::uniform_real_distribution<double> unit(0, 1);
  std::vector<Charge> charges(count);
  for (Charge& one : charges) {
    for (int axis = 0; axis < 3; ++axis) {
      const int span = axis == 0 && unit(engine) < 0.75 ? 2 : yee_cells[axis];
      const double steps = unit(engine) < 0.1 ? 2 : 0x1p30;  // some lie on faces and centres
      one.cells[axis] = std::floor(span * unit(engine) * steps) / steps;
      one.home[axis] = static_cast<int>(one.cells[axis]);
      one.momentum[axis] = 40 * std::pow(2 * unit(engine) - 1, 5);
    }
    one.weight = unit(engine) - 0.3;
  }
  return charges;
}

/// In cells, in a step.
Real moved(const Charge& one, const YeeOptions& options, int axis) {
  const auto [x, y, z] = one.momentum;
  const Real gamma = std::sqrt(1 + (Real{x} * x + Real{y} * y + Real{z} * z) /
                                       std::pow(options.speed_of_light, 2));
  return one.momentum[axis] / gamma * options.dt / yee_cell_size[axis];
}

/// Adds `amount` in the shape that the particle had `steps_ago`, on points that are nodes but along
/// the axis `centred`.
void spread(const Charge& one, const YeeOptions& options, Real steps_ago, int centred, Real amount,
            Sums& sums) {
  constexpr int reach = 3;
  std::array<std::array<Real, 2 * reach + 1>, 3> weights{};
  for (int axis = 0; axis < 3; ++axis) {
    const Real u =
        one.cells[axis] - steps_ago * moved(one, options, axis) - (axis == centred ? 0.5L : 0);
    for (int step = 0; step <= 2 * reach; ++step) {
      weights[axis][step] = spline(options.shape_order, u - (one.home[axis] - reach + step));
    }
  }
  for_each_tile({{}, {2 * reach, 2 * reach, 2 * reach}}, {}, {1, 1, 1}, [&](const Box& step) {
    const auto [i, j, k] = step.lo;
    const Real share = weights[0][i] * weights[1][j] * weights[2][k];
    if (share != 0)
      sums[yee_index(one.home + step.lo - Index3{reach, reach, reach})] += amount * share;
  });
}

/// Every method on a CPU's schedule and a GPU's, with and without binning there.
template <class Check>
void for_each_way(CurrentScheme scheme, int order, Check check) {
  for (const YeeMethod method : methods) {
    YeeOptions options = yee_options(method, scheme, order);
    SCOPED_TRACE(testing::Message()
                 << "method " << static_cast<int>(method) << ", order " << order);
    check(options);
    options.schedule = Schedule::gpu;
    options.tuning.max_atomic_particles = 0;
    if (method != YeeMethod::global) check(options);
  }
}

Real largest_difference(const std::vector<double>& values, const Sums& expected) {
  Real largest = 0;
  for (int at = 0; at < yee_points; ++at) {
    const Real difference = std::abs(values[at] - expected[at]);
    if (!(difference <= largest)) largest = difference;
  }
  return largest;
}

TEST(Yee, DirectCurrentMatchesAPreciseSum) {
  const std::vector<Charge> charges = plasma(1200);
  for (int order = 1; order <= 3; ++order) {
    const YeeOptions units = yee_options({}, CurrentScheme::direct, order);
    std::array<Sums, 3> expected;
    for (int c = 0; c < 3; ++c) {
      expected[c].resize(yee_points);
      for (const Charge& one : charges) {
        const Real velocity = moved(one, units, c) * yee_cell_size[c] / units.dt;
        spread(one, units, 0.5, c, units.charge * one.weight * velocity / cell_volume, expected[c]);
      }
    }
    for_each_way(CurrentScheme::direct, order, [&](const YeeOptions& options) {
      const Currents currents = YeeRig(9, options).run(charges);
      for (int c = 0; c < 3; ++c)
        EXPECT_LT(largest_difference(currents.values[c], expected[c]), 1e-12);
    });
  }
}

// The divergence leaves a current's mean open, so that is checked too. The program's own check
// compares every point with a serial sum.
TEST(Yee, EsirkepovKeepsTheContinuityEquation) {
  const std::vector<Charge> charges = plasma(1200);
  for (int order = 1; order <= 3; ++order) {
    const YeeOptions units = yee_options({}, CurrentScheme::esirkepov, order);
    Sums outflow(yee_points);
    std::array<Real, 3> totals{};
    for (const Charge& one : charges) {
      const Real rate = units.charge * one.weight / cell_volume / units.dt;
      spread(one, units, 1, -1, rate, outflow);
      spread(one, units, 0, -1, -rate, outflow);
      for (int c = 0; c < 3; ++c) totals[c] += rate * moved(one, units, c) * yee_cell_size[c];
    }
    for_each_way(CurrentScheme::esirkepov, order, [&](const YeeOptions& options) {
      const Currents currents = YeeRig(9, options).run(charges);
      std::vector<double> divergence(yee_points);
      for (int c = 0; c < 3; ++c) {
        const std::vector<double>& current = currents.values[c];
        for_each_tile({{1, 1, 1}, yee_cells}, {}, {1, 1, 1}, [&](const Box& node) {
          Index3 below = node.lo;
          --below[c];
          divergence[yee_index(node.lo)] +=
              (current[yee_index(node.lo)] - current[yee_index(below)]) / yee_cell_size[c];
        });
        EXPECT_NEAR(std::accumulate(current.begin(), current.end(), 0.0), totals[c], 1e-10);
      }
      EXPECT_LT(largest_difference(divergence, outflow), 2e-12);
      EXPECT_EQ(currents.rejected, 0);
    });
  }
}

TEST(Yee, ReproducibleHasTheSameBitsForAnyOrderBoxesRanksAndSchedule) {
  std::mt19937 engine(1);
  for (const CurrentScheme scheme : schemes) {
    for (int order = 1; order <= 3; ++order) {
      std::vector<Charge> charges = plasma(order == 2 ? 40 : 1500);
      for (Charge& one : charges) one.weight *= std::pow(1e-9, one.home[0] / 3 * (order - 1));
      YeeOptions options = yee_options(YeeMethod::reproducible, scheme, order);
      const Currents alone = YeeRig(18, options, MPI_COMM_SELF).run(charges);
      const auto expect_same = [&](YeeRig rig) {
        const Currents currents = rig.run(charges);
        EXPECT_TRUE(currents.values == alone.values) << order;
        EXPECT_EQ(currents.nodes_that_disagree, 0);
      };
      std::ranges::sort(charges, {}, &Charge::home);
      expect_same({9, options});
      std::ranges::shuffle(charges, engine);
      expect_same({order + 1, options});
      options.schedule = Schedule::gpu;
      expect_same({5, options});
      options.tuning.max_atomic_particles = 0;
      expect_same({9, options});
    }
  }
}

// A CPU sums neighbours in one cell together, and regroups those that strayed into other tiles.
TEST(Yee, SlowParticlesInCellOrderMatchTheAtomicSum) {
  std::vector<Charge> charges = plasma(2500);
  for (Charge& one : charges) {
    for (double& momentum : one.momentum) momentum *= 0.02;
  }
  const auto cell_of = [](const Charge& one) {
    return std::array{one.home[2], one.home[1], one.home[0]};
  };
  std::ranges::sort(charges, {}, cell_of);
  for (std::size_t at = 0; at + 40 < charges.size(); at += 13)
    std::swap(charges[at], charges[at + 40]);
  for (int order = 1; order <= 3; ++order) {
    const auto run = [&](YeeMethod method) {
      return YeeRig(18, yee_options(method, CurrentScheme::esirkepov, order)).run(charges);
    };
    const Currents expected = run(YeeMethod::global);
    for (const YeeMethod method : {YeeMethod::adaptive, YeeMethod::reproducible}) {
      const Currents currents = run(method);
      for (int c = 0; c < 3; ++c) {
        const std::vector<double>& sums = expected.values[c];
        EXPECT_LT(largest_difference(currents.values[c], {sums.begin(), sums.end()}), 1e-12);
      }
    }
  }
}

TEST(Yee, AHeavyParticleLeavesDistantPointsTheirDigits) {
  for (const CurrentScheme scheme : schemes) {
    std::vector<Charge> charges = plasma(1100);
    YeeRig rig(9, yee_options(YeeMethod::reproducible, scheme, 3));
    const Currents light = rig.run(charges);
    charges.push_back({{12.3, 4.5, 3.1}, {0.3, 0.2, 0.1}, 1e40, {12, 4, 3}});
    const Currents heavy = rig.run(charges);
    for_each_tile({{}, {7, 8, 5}}, {}, {1, 1, 1}, [&](const Box& point) {
      const int at = yee_index(point.lo);
      for (int c = 0; c < 3; ++c) ASSERT_NEAR(heavy.values[c][at], light.values[c][at], 1e-13);
    });
  }
}

TEST(Yee, CountsBadParticlesAndSpoilsNothing) {
  constexpr double nan = std::numeric_limits<double>::quiet_NaN();
  const std::vector<Charge> sound = plasma(1100);
  std::vector<Charge> charges = sound;
  const std::vector<Charge> bad{
      {{12.5, 1, 1}, {}, 1e30, {}},  // far from its box
      {{-0.1, 1, 1}, {}, 1, {}},     // past the wall
      {{nan, 1, 1}, {}, 1, {}},          {{1, 1, 1}, {0, nan, 0}, 1, {}},
      {{1, 1, 1}, {1e200, 0, 0}, 1, {}}, {{1, 1, 1}, {0.1, 0, 0}, nan, {}},
      {{1, 1, 1}, {0, 1e3, 0}, 1, {}}};  // too fast for the longer step
  for (int at = 0; at < std::ssize(bad); ++at) charges.insert(charges.begin() + 150L * at, bad[at]);
  charges.push_back({{nan, 1, 1}, {nan, 0, 0}, 0, {}});
  for (const CurrentScheme scheme : schemes) {
    for_each_way(scheme, 2, [&](YeeOptions options) {
      options.dt *= 1.00001;
      YeeRig rig(9, options, MPI_COMM_WORLD, false);
      const Currents expected = rig.run(sound);
      const Currents currents = rig.run(charges);
      EXPECT_EQ(currents.rejected, std::ssize(bad));
      for (int c = 0; c < 3; ++c) {
        const std::vector<double>& clean = expected.values[c];
        EXPECT_LT(largest_difference(currents.values[c], {clean.begin(), clean.end()}), 1e-12);
      }
    });
  }
}

TEST(Yee, ReturnsTheCurrentPastAWall) {
  const std::vector<Charge> charges{{{0.25, 4, 3}, {1, 0, 0}, 1, {0, 4, 3}}};
  const YeeOptions options = yee_options(YeeMethod::adaptive, CurrentScheme::esirkepov, 3);
  const Currents wrapped = YeeRig(9, options).run(charges);
  const Currents walled = YeeRig(9, options, MPI_COMM_WORLD, false).run(charges);
  const auto total = [](const Currents& currents) {
    return std::accumulate(currents.values[0].begin(), currents.values[0].end(),
                           currents.outside[0]);
  };
  EXPECT_EQ(wrapped.outside[0], 0);
  EXPECT_GT(walled.outside[0] / total(wrapped), 0.1);
  EXPECT_NEAR(total(walled), total(wrapped), 1e-13);
}

TEST(Yee, DepositsIntoBorrowedFields) {
  const std::vector<Charge> charges = plasma(1100);
  for_each_way(CurrentScheme::esirkepov, 1, [&](const YeeOptions& options) {
    YeeRig rig(9, options);
    const Currents owned = rig.run(charges);
    rig.borrow();
    const Currents borrowed = rig.run(charges);
    for (int c = 0; c < 3; ++c) {
      const std::vector<double>& values = owned.values[c];
      EXPECT_LT(largest_difference(borrowed.values[c], {values.begin(), values.end()}), 1e-12);
    }
  });
}

TEST(Yee, KeepsItsWorkspaceWithinTheParticlesAndThreeTimesTheFields) {
  constexpr int field_bytes = 3 * 8 * (18 + 4) * (9 + 4) * (6 + 4);
  for (const int count : {10, 30'000}) {
    for (const YeeMethod method : methods) {
      YeeRig rig(18, yee_options(method, CurrentScheme::direct, 2), MPI_COMM_SELF);
      rig.run(plasma(count));
      EXPECT_LE(rig.workspace_bytes(), 60 * count + 3 * field_bytes);
    }
  }
}

TEST(Yee, RefusesImpossibleOptions) {
  EXPECT_THROW(YeeRig(9, yee_options({}, {}, 0)), InputError);
  EXPECT_THROW(YeeRig(9, yee_options({}, {}, 4)), InputError);
  EXPECT_THROW(YeeRig(9, {}), InputError);
  if (size_of(MPI_COMM_WORLD) > 1) {
    EXPECT_THROW(YeeRig(9, {.dt = 1.0 + rank_in(MPI_COMM_WORLD)}), InputError);
  }
}

}  // namespace
}  // namespace halobench::test
