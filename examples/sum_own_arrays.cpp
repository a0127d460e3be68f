// SumBoundary on arrays that a code already has, with the same bits on any number of ranks.
#include <cstdio>
#include <vector>

#include "halobench/halo/plan.hpp"

namespace hb = halobench;
using Array = Kokkos::View<double***, Kokkos::LayoutLeft>;

namespace {

void sum_boundaries(int rank, int ranks) {
  // The code's own boxes, their owners and their arrays: 8^3 cells and 2 ghosts each.
  std::vector<hb::Box> boxes;
  std::vector<int> owners;
  std::vector<Array> arrays;
  for (int box = 0; box < 4; ++box) {
    boxes.push_back({{8 * box, 0, 0}, {8 * box + 7, 7, 7}});
    owners.push_back(box % ranks);
    if (owners.back() == rank) Kokkos::deep_copy(arrays.emplace_back("charge", 12, 12, 12), 1.0);
  }

  // Describe them once.
  const auto layout =
      std::make_shared<const hb::Layout>(hb::Domain{{32, 8, 8}}, boxes, ranks, owners);
  const hb::Field charge(hb::FieldShape(layout, rank, {.nghost = {2, 2, 2}}), arrays);
  const hb::ExecutionSpace space;
  hb::HaloPlan sum(space, charge.shape(), MPI_COMM_WORLD);

  // Each time step.
  sum.run(space, charge);
  space.fence();

  if (rank > 0) return;
  const auto first = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), arrays.front());
  std::printf("corner %g, edge %g, face %g, inside %g\n", first(2, 2, 2), first(2, 2, 5),
              first(2, 5, 5), first(5, 5, 5));
}

}  // namespace

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape)
  MPI_Init(&argc, &argv);
  int rank = 0;
  int ranks = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  Kokkos::initialize(argc, argv);
  sum_boundaries(rank, ranks);
  Kokkos::finalize();
  MPI_Finalize();
}
