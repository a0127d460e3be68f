#include <gtest/gtest.h>

#include <random>

#include "../kernels/space.hpp"
#include "halobench/deposit/adaptive.hpp"
#include "halobench/deposit/hipace.hpp"
#include "halobench/deposit/reproducible.hpp"
#include "halobench/deposit/shared.hpp"
#include "halobench/deposit/views.hpp"
#include "scene.hpp"

namespace halobench::test {
namespace {

int allocations = 0;

Scene disordered(int count, double weight) {
  Scene scene{{{300, 100}, {0, 0}, {1, 1}, 3}, {}};
  scene.fields.assign(4 * scene.slice.plane_size(), 0.5);
  std::mt19937 engine(count);
  std::uniform_real_distribution<double> position(0, 1);
  for (int made = 0; made < count; ++made)
    scene.particles.push_back({position(engine), position(engine), weight});
  return scene;
}

/// Returns the total of its last output.
template <class Method, class Physics>
long double expect_bounded_workspace(const Scene& scene) {
  Method method(test_space(), scene.slice);
  const Deposited first = deposit_with<Physics>(method, scene);
  const std::int64_t planes = Physics::output_count + Physics::field_count;
  EXPECT_LE(method.workspace_bytes(),
            48 * std::ssize(scene.particles) + 24 * planes * scene.slice.plane_size());

  allocations = 0;
  Kokkos::Tools::Experimental::set_allocate_data_callback(
      [](Kokkos_Profiling_SpaceHandle, const char* label, const void*, std::uint64_t) {
        if (std::string_view(label).starts_with("halobench")) ++allocations;
      });
  deposit_with<Physics>(method, scene);
  Kokkos::Tools::Experimental::set_allocate_data_callback(nullptr);
  EXPECT_EQ(allocations, 0);
  return std::accumulate(first.outputs.end() - scene.slice.plane_size(), first.outputs.end(), 0.0L);
}

// So many disordered particles are deposited in several runs, as their copies would not fit.
TEST(Workspace, IsReusedAndStaysWithinTheParticlesAndThreeGrids) {
  for (const int count : {10, 1'000'001}) {
    const Scene scene = disordered(count, 1);
    using Current = PlasmaCurrent;
    EXPECT_NEAR((expect_bounded_workspace<AdaptiveDeposit<Current>, Current>(scene)), -count, 1e-6);
    EXPECT_NEAR((expect_bounded_workspace<ReproducibleDeposit<Current>, Current>(scene)), -count,
                1e-6);
    EXPECT_NEAR(
        (expect_bounded_workspace<ReproducibleDeposit<Current, 2, Schedule::gpu>, Current>(scene)),
        -count, 1e-6);
    expect_bounded_workspace<ReproducibleDeposit<ExplicitSources, 3>, ExplicitSources>(scene);
  }
}

TEST(Reproducible, DoesNotDependOnEarlierCalls) {
  using Method = ReproducibleDeposit<ExplicitSources, 3>;
  Method used(test_space(), disordered(0, 0).slice);
  int count = 100;
  for (const double weight : {1.0, 1e30, 1e-30, 0.0, 3e-30, 1e-29}) {
    const Scene scene = disordered(count *= 2, weight);
    EXPECT_EQ(deposit_with<ExplicitSources>(used, scene).outputs,
              (deposit<Method, ExplicitSources>(scene).outputs))
        << weight;
  }
}

TEST(Reproducible, CoarsensItsScaleBeforeACountCouldOverflow) {
  const int exponent = detail::biased_exponent(1.9);
  for (const std::int64_t terms :
       {std::int64_t{1}, (std::int64_t{1} << 28) - 1, std::int64_t{1} << 28, max_particles}) {
    const double quanta = 2 * detail::Scale(exponent, terms).factor() * 0x1p99;
    EXPECT_LT(quanta * static_cast<double>(terms), 0x1p127) << terms;
  }
  EXPECT_EQ(detail::Scale(exponent, 1), detail::Scale(exponent, (1 << 28) - 1));
}

static_assert(DepositPhysics<UsersPhysics> && DepositPhysics<ExplicitSources>);
static_assert(!DepositPhysics<PlainPhysics<1, 1>> && !DepositPhysics<int>);

TEST(Deposit, TakesViews) {
  const ExecutionSpace space = test_space();
  const Slice slice{{4, 2}, {0, 0}, {4, 2}, 0};
  const auto array = [&](double value) { return upload(space, "values", std::vector{value}); };
  const std::array values{array(2.5), array(1.5), array(3), array(5)};
  const auto& [x, y, weight, u] = values;
  const Kokkos::View<double**, Kokkos::LayoutLeft, ExecutionSpace> by_x("by_x", 4, 2);
  const Kokkos::View<double**, Kokkos::LayoutRight, ExecutionSpace> by_y("by_y", 2, 4);
  const DeviceArray<double> flat("flat", 8);
  AdaptiveDeposit<UsersPhysics, 0>(space, slice)
      .run(space, slice_particles(x, y, weight, u, x, y),
           {{slice_plane(slice, by_x), slice_plane(slice, by_y), slice_plane(slice, flat)}});
  EXPECT_EQ(Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), by_x)(2, 1), 3);
  EXPECT_EQ(Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), by_y)(1, 2), 15);
  EXPECT_EQ(download(flat)[6], 7.5);

  EXPECT_THROW(slice_particles(x, flat, weight), InputError);
  EXPECT_THROW(slice_plane({{2, 4}, {}, {}, 0}, by_x), InputError);
  const auto column = Kokkos::subview(by_y, Kokkos::ALL, 0);
  EXPECT_THROW(slice_particles(column, column, column), InputError);
}

TEST(Deposit, RefusesImpossibleArguments) {
  const ExecutionSpace space = test_space();
  using Adaptive = AdaptiveDeposit<PlasmaCurrent>;
  const Slice good{{4, 4}, {0, 0}, {1, 1}, 1};
  for (const Slice& slice : {Slice{{4, 4}, {0, 0}, {1, 1}, 0}, Slice{{0, 4}, {0, 0}, {1, 1}},
                             Slice{{4, 4}, {0, 1}, {1, 1}}, Slice{{4, 4}, {0, 0}, {1, INFINITY}},
                             Slice{{1 << 16, 1 << 16}, {0, 0}, {1, 1}}}) {
    EXPECT_THROW(Adaptive(space, slice), InputError);
  }
  EXPECT_THROW((ReproducibleDeposit<ExplicitSources, 3>(space, {{4, 4}, {0, 0}, {1, 1}, 2})),
               InputError);
  EXPECT_THROW(SharedDeposit<PlasmaCurrent>(space, good, {}, 0), InputError);
  EXPECT_THROW((SharedDeposit<PlasmaCurrent, 2, Schedule::gpu>(space, good, {}, 1000)), InputError);
  EXPECT_THROW(Adaptive(space, good, {}, {.tile_height = 6}), InputError);
  EXPECT_THROW(Adaptive(space, good, {}, {.chunks_per_task = 257}), InputError);
  EXPECT_THROW(Adaptive(space, good).run(space, {max_particles + 1}, {}), InputError);
}

}  // namespace
}  // namespace halobench::test
