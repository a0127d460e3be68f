#include <gtest/gtest.h>

#include <algorithm>

#include "dice.hpp"
#include "halobench/deposit/mesh.hpp"
#include "halobench/deposit/slice.hpp"
#include "reference.hpp"
#include "space.hpp"

namespace halobench::test {
namespace {

/// Whole masses at quarters of cells, so that plain sums of orders 0 to 2 are exact too. Some have
/// drifted into their box's ghosts, or past them.
class Swarm {
 public:
  Swarm(Dice& dice, const FieldShape& shape, int count, bool is_by_box) {
    const auto local = shape.local_boxes();
    std::vector<int> boxes(local.empty() ? 0 : count);
    for (int& box : boxes) box = dice.between(0, static_cast<int>(local.size()) - 1);
    if (is_by_box) std::ranges::sort(boxes);
    std::array<std::vector<double>, 4> values;
    for (const int box : boxes) {
      const auto [lo, hi] = shape.valid(local[box]);
      for (int axis = 0; axis < 3; ++axis) {
        values[axis].push_back(dice.between(4 * lo[axis] - 6, 4 * hi[axis] + 10) / 4.0);
      }
      values[3].push_back(dice.between(-1000, 1000));
    }
    for (int at = 0; at < 4; ++at) values_[at] = upload(test_space(), "swarm", values[at]);
    boxes_ = upload(test_space(), "boxes", boxes);
  }

  [[nodiscard]] MeshParticles particles() const {
    const auto& [x, y, z, mass] = values_;
    return {std::ssize(boxes_), {x.data(), y.data(), z.data()}, mass.data(), boxes_.data()};
  }

 private:
  std::array<DeviceArray<double>, 4> values_;
  DeviceArray<int> boxes_;
};

/// The count of rejected particles, and every stored value.
std::pair<std::int64_t, std::vector<double>> run(MeshDeposit& deposit, const Swarm& swarm,
                                                 const Field& field) {
  const ExecutionSpace space = test_space();
  Kokkos::deep_copy(space, field.values(), -1);
  const std::int64_t rejected = deposit.run(space, swarm.particles(), field).rejected;
  const auto values = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), field.values());
  return {rejected, {values.data(), values.data() + values.size()}};
}

// The atomic method sums its boundaries with a HaloPlan, and the other with kernels of its own.
TEST(Mesh, BothMethodsAgreeInEveryCellAndGhostOfRandomLayouts) {
  const ExecutionSpace space = test_space();
  for (int seed = 0; seed < 30; ++seed) {
    Dice dice(seed);
    Problem problem;
    MeshOptions options{.shape_order = dice.between(0, 2)};
    for (int axis = 0; axis < 3; ++axis) {
      options.hi[axis] = problem.domain.n_cell[axis] = dice.between(1, axis == seed % 3 ? 200 : 12);
      problem.domain.periodic[axis] = !dice.one_in(3);
      problem.field.nghost[axis] = dice.between(shape_reach(options.shape_order), 3);
    }
    if (dice.one_in(2)) options.walls = Walls::reflecting;
    problem.boxes = random_boxes(dice, problem.domain.n_cell);
    problem.field.padding = dice.one_in(2);
    const Field field = dice.one_in(3) ? make_shared_field(space, problem.shape(), MPI_COMM_WORLD)
                                       : Field(space, problem.shape());
    MeshDeposit exact(space, field.shape(), MPI_COMM_WORLD, options);
    MeshOptions as_on_gpu = options;
    as_on_gpu.schedule = Schedule::gpu;
    if (seed % 2 == 0) as_on_gpu.tuning.max_atomic_particles = 0;
    MeshDeposit exact_as_on_gpu(space, field.shape(), MPI_COMM_WORLD, as_on_gpu);
    options.method = MeshMethod::atomic;
    MeshDeposit atomic(space, field.shape(), MPI_COMM_WORLD, options);
    Dice own_dice(seed + 100 * world_rank());
    for (const int count : {5000, 40, 1}) {
      const Swarm swarm(own_dice, field.shape(), count, seed % 4 != 0);
      const auto expected = run(atomic, swarm, field);
      EXPECT_TRUE(run(exact, swarm, field) == expected) << "seed " << seed << ", count " << count;
      EXPECT_TRUE(run(exact_as_on_gpu, swarm, field) == expected) << "seed " << seed;
    }
  }
}

}  // namespace
}  // namespace halobench::test
