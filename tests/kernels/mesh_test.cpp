#include "halobench/deposit/mesh.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <random>

#include "halobench/deposit/views.hpp"
#include "halobench/input_error.hpp"
#include "space.hpp"
#include "spline.hpp"

namespace halobench::test {
namespace {

constexpr int side = 8;
constexpr int cells = side * side * side;
constexpr double nan = std::numeric_limits<double>::quiet_NaN();

struct Mass {
  std::array<double, 3> position;  ///< in the unit cube
  double mass;
  Index3 home;  ///< a cell of the box that holds it
};

Mass at_home(const std::array<double, 3>& position, double mass) {
  const auto cell = [&](int axis) { return static_cast<int>(position[axis] * side); };
  return {position, mass, {cell(0), cell(1), cell(2)}};
}

/// The valid cells of all ranks, x fastest.
struct Mesh {
  std::vector<double> values = std::vector<double>(cells);
  std::int64_t rejected = 0;
  std::array<double, 2> lost_masses{};  ///< rejected, and outside
};

class Rig {
 public:
  Rig(int box_size, const MeshOptions& options, MPI_Comm comm = MPI_COMM_WORLD,
      Flags3 periodic = {true, true, true})
      : comm_(comm),
        field_(space_, shape_for(box_size, periodic)),
        deposit_(space_, field_.shape(), comm, options) {}

  Mesh run(const std::vector<Mass>& masses) {
    const FieldShape& shape = field_.shape();
    std::array<std::vector<double>, 4> own;
    std::vector<int> boxes;
    for (const Mass& one : masses) {
      for (int local = 0; local < std::ssize(shape.local_boxes()); ++local) {
        if (intersection(shape.valid(shape.local_boxes()[local]), {one.home, one.home}).empty())
          continue;
        for (int axis = 0; axis < 3; ++axis) own[axis].push_back(one.position[axis]);
        own[3].push_back(one.mass);
        boxes.push_back(local);
      }
    }
    std::array<DeviceArray<double>, 4> arrays;
    for (int at = 0; at < 4; ++at) arrays[at] = upload(space_, "masses", own[at]);
    const auto homes = upload(space_, "boxes", boxes);
    Mesh mesh;
    const MeshLosses losses = deposit_.run(
        space_, mesh_particles(std::array{arrays[0], arrays[1], arrays[2]}, arrays[3], homes),
        field_);
    mesh.rejected = losses.rejected;
    mesh.lost_masses = {losses.rejected_mass, losses.outside_mass};
    MPI_Allreduce(MPI_IN_PLACE, mesh.lost_masses.data(), 2, MPI_DOUBLE, MPI_SUM, comm_);
    const auto values = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), field_.values());
    for (const int box : shape.local_boxes()) {
      for_each_tile(shape.valid(box), {}, {1, 1, 1}, [&](const Box& cell) {
        mesh.values[cell.lo[0] + side * (cell.lo[1] + side * cell.lo[2])] =
            values(shape.storage(box).offset_of(cell.lo));
      });
    }
    MPI_Allreduce(MPI_IN_PLACE, mesh.values.data(), cells, MPI_DOUBLE, MPI_SUM, comm_);
    MPI_Allreduce(MPI_IN_PLACE, &mesh.rejected, 1, MPI_INT64_T, MPI_SUM, comm_);
    return mesh;
  }

 private:
  [[nodiscard]] FieldShape shape_for(int box_size, const Flags3& periodic) const {
    int rank = 0;
    int ranks = 0;
    MPI_Comm_rank(comm_, &rank);
    MPI_Comm_size(comm_, &ranks);
    const Index3 n_cell{side, side, side};
    return {
        std::make_shared<const Layout>(Domain{n_cell, periodic},
                                       split_domain(n_cell, {box_size, box_size, box_size}), ranks),
        rank,
        {.nghost = {2, 2, 2}}};
  }

  ExecutionSpace space_ = test_space();
  MPI_Comm comm_;
  Field field_;
  MeshDeposit deposit_;
};

/// Round the corner that eight boxes share, with both signs and sixteen decades.
std::vector<Mass> cluster(int count) {
  std::mt19937_64 engine(9);
  std::uniform_real_distribution<double> unit(-1, 1);
  const auto near_centre = [&] { return 0.5 + 0.499 * std::pow(unit(engine), 3); };
  std::vector<Mass> masses;
  for (int made = 0; made < count; ++made) {
    const std::array position{near_centre(), near_centre(), near_centre()};
    masses.push_back(at_home(position, std::pow(10, 8 * unit(engine)) * (made % 2 == 0 ? 1 : -1)));
  }
  return masses;
}

void expect_accurate(const Mesh& mesh, const std::vector<Mass>& masses, int order, double roundings,
                     bool is_reflected = false) {
  std::vector<long double> sums(cells);
  std::vector<long double> magnitudes(cells);
  for (const Mass& one : masses) {
    std::array<std::array<long double, side>, 3> weights{};
    for (int axis = 0; axis < 3; ++axis) {
      for (int cell = -side; cell < 2 * side; ++cell) {
        const int wrapped = (cell + side) % side;
        weights[axis][is_reflected && wrapped != cell ? side - 1 - wrapped : wrapped] +=
            spline(order, one.position[axis] * side - (cell + 0.5L));
      }
    }
    for (int at = 0; at < cells; ++at) {
      const long double share = one.mass * weights[0][at % side] * weights[1][at / side % side] *
                                weights[2][at / side / side];
      sums[at] += share;
      magnitudes[at] += std::abs(share);
    }
  }
  int wrong = 0;
  for (int at = 0; at < cells; ++at) {
    if (!(std::abs(mesh.values[at] - sums[at]) <= roundings * 0x1p-53 * magnitudes[at])) ++wrong;
  }
  EXPECT_EQ(wrong, 0) << "order " << order;
}

TEST(Mesh, MatchesAPreciseSum) {
  const std::vector<Mass> masses = cluster(600);
  for (int order = 0; order <= 3; ++order) {
    expect_accurate(Rig(4, {MeshMethod::atomic, order}).run(masses), masses, order, 600);
    expect_accurate(Rig(4, {MeshMethod::reproducible, order}).run(masses), masses, order, 24);
  }
}

// quokka-astro/quokka#1125: the same particles gave another mesh on each run.
TEST(Mesh, RepeatsItsBitsBeforeAndAfterSumBoundary) {
  std::vector<Mass> masses = cluster(3000);
  std::mt19937 engine(1);
  std::vector<std::vector<double>> firsts;
  for (const bool sums_boundary : {false, true}) {
    Rig rig(4, {.sum_boundary = sums_boundary});
    firsts.push_back(rig.run(masses).values);
    for (int repeat = 0; repeat < 20; ++repeat) {
      std::ranges::shuffle(masses, engine);
      if (repeat % 2 == 0) {  // box by box, which a CPU deposits without atomics
        std::ranges::stable_sort(masses, {}, [](const Mass& one) {
          return one.home[0] / 4 + one.home[1] / 4 * 2 + one.home[2] / 4 * 4;
        });
      }
      EXPECT_EQ(rig.run(masses).values, firsts.back());
    }
  }
  EXPECT_NE(firsts[0], firsts[1]);
}

TEST(Mesh, HasTheSameBitsForAnyBoxesAndRanks) {
  const std::vector<Mass> masses = cluster(1000);
  const Mesh alone = Rig(side, {.shape_order = 2}, MPI_COMM_SELF).run(masses);
  for (const int box_size : {1, 3, 4, side})
    EXPECT_EQ(Rig(box_size, {.shape_order = 2}).run(masses).values, alone.values) << box_size;
}

TEST(Mesh, SumsMillionsOfMassesWithoutRounding) {
  const double mass = 2 - 0x1p-32;
  Rig rig(side, {.shape_order = 0});
  for (const int count : {0, 1, 3 << 19, 5}) {
    const Mesh mesh = rig.run(std::vector<Mass>(count, at_home({0, 0, 0}, mass)));
    EXPECT_EQ(mesh.values[0], count * mass);
  }
}

// BLAST-WarpX/warpx#4185: a stencil left its guard cells.
TEST(Mesh, CountsParticlesOutsideTheirGhostsOrNotFinite) {
  const std::vector<Mass> sound = cluster(50);
  std::vector<Mass> masses = sound;
  masses.insert(masses.end(), {{{6.5 / side, 0.1, 0.1}, 1e30, {}},
                               {{nan, 0.1, 0.1}, 1, {}},
                               {{0.1, 0.1, 0.1}, nan, {}},
                               {{0.1, -1e300, 0.1}, 1, {}},
                               {{nan, nan, nan}, 0, {}}});
  for (const MeshMethod method : {MeshMethod::atomic, MeshMethod::reproducible}) {
    const Mesh mesh = Rig(4, {method}).run(masses);
    EXPECT_EQ(mesh.rejected, 4);
    expect_accurate(mesh, sound, 1, 100);
  }
}

// AMReX-Codes/amrex#5705: rounding sent particles at the domain's edges to bins out of bounds.
TEST(Mesh, PlacesParticlesAtTheDomainsEdges) {
  const Index3 last{side - 1, 0, 0};
  const std::vector<Mass> masses{{{-1e-20, 0, 0}, 1, {}},
                                 {{0, 0, 0}, 2, {}},
                                 {{std::nextafter(1.0, 0.0), 0, 0}, 4, last},
                                 {{1, 0, 0}, 8, last}};
  const Mesh wrapped = Rig(4, {.shape_order = 0}).run(masses);
  EXPECT_EQ(std::tuple(wrapped.values[0], wrapped.values[side - 1], wrapped.rejected),
            std::tuple(10, 5, 0));
  const Mesh walled = Rig(4, {.shape_order = 0}, MPI_COMM_WORLD, {}).run(masses);
  EXPECT_EQ(std::tuple(walled.values[0], walled.values[side - 1], walled.rejected),
            std::tuple(2, 4, 2));
  const Mesh spread = Rig(4, {.shape_order = 2}).run(masses);
  EXPECT_NEAR(std::accumulate(spread.values.begin(), spread.values.end(), 0.0), 15, 1e-14);
}

TEST(Mesh, BoundsEachCellsErrorByItsOwnTerms) {
  std::vector<Mass> masses = cluster(1200);
  for (Mass& one : masses) one.mass *= std::pow(1e-30, one.home[0]);
  for (const double heavy : {1e40, 1e300}) {
    masses.push_back(at_home({0.01, 0.02, 0.03}, heavy));
    for (int order = 0; order <= 3; ++order) {
      const Mesh mesh = Rig(4, {.shape_order = order}).run(masses);
      expect_accurate(mesh, masses, order, 24);
      EXPECT_EQ(mesh.values, Rig(side, {.shape_order = order}, MPI_COMM_SELF).run(masses).values);
    }
  }
}

/// Masses of 1 to 2, all over the domain.
std::vector<Mass> gas(int count) {
  std::mt19937_64 engine(3);
  std::uniform_real_distribution<double> unit(0, 1);
  std::vector<Mass> masses(count);
  for (Mass& one : masses)
    one = at_home({unit(engine), unit(engine), unit(engine)}, 1 + unit(engine));
  return masses;
}

TEST(Mesh, AccountsForAllMassAtAWall) {
  std::vector<Mass> masses = gas(1500);
  masses.insert(masses.end(), {{{-0.01, 0.1, 0.1}, 7, {}}, {{nan, 0.1, 0.1}, 9, {}}});
  double total = 0;
  for (const Mass& one : masses) total += one.mass;
  masses.push_back({{0.1, 0.1, 0.1}, nan, {}});
  for (const MeshMethod method : {MeshMethod::atomic, MeshMethod::reproducible}) {
    const Mesh mesh = Rig(3, {method, 3}, MPI_COMM_WORLD, {false, true, false}).run(masses);
    const auto [rejected, outside] = mesh.lost_masses;
    EXPECT_EQ(rejected, 16);
    EXPECT_GT(outside, 0.05 * total);
    EXPECT_NEAR(std::accumulate(mesh.values.begin(), mesh.values.end(), rejected + outside), total,
                1e-9);
  }
}

TEST(Mesh, ReflectsAtWallsIfAsked) {
  const std::vector<Mass> masses = gas(1500);
  for (int order = 0; order <= 3; ++order) {
    for (const MeshMethod method : {MeshMethod::atomic, MeshMethod::reproducible}) {
      const MeshOptions options{.method = method, .shape_order = order, .walls = Walls::reflecting};
      const Mesh mesh = Rig(3, options, MPI_COMM_WORLD, {}).run(masses);
      expect_accurate(mesh, masses, order, 200, true);
      EXPECT_EQ(mesh.lost_masses[1], 0);
    }
  }
}

TEST(Mesh, RefusesImpossibleOptions) {
  EXPECT_THROW(Rig(4, {.shape_order = 4}), InputError);
  EXPECT_THROW(Rig(4, {.hi = {1, 0, 1}}), InputError);
}

TEST(Mesh, BothSchedulesGiveTheSameBits) {
  const std::vector<Mass> masses = cluster(5000);
  for (int order = 0; order <= 3; ++order) {
    EXPECT_EQ(Rig(4, {.shape_order = order,
                      .schedule = Schedule::gpu,
                      .tuning = {.max_atomic_particles = 0}})
                  .run(masses)
                  .values,
              Rig(4, {.shape_order = order}).run(masses).values);
  }
}

}  // namespace
}  // namespace halobench::test
