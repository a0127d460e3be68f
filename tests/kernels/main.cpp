#include <gtest/gtest.h>
#include <mpi.h>

#include <cstdlib>
#include <vector>

#include "space.hpp"

namespace {
std::vector<halobench::ExecutionSpace> partitions;
}

halobench::ExecutionSpace halobench::test::test_space() {
  return partitions.empty() ? ExecutionSpace() : partitions.back();
}

// Tests use EXPECT, not ASSERT, around collectives: a rank that left early would hang the others.
int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  Kokkos::initialize();
  if (std::getenv("TEST_ON_PARTITION") != nullptr) {
    partitions =
        Kokkos::Experimental::partition_space(halobench::ExecutionSpace(), std::vector{1, 1});
  }
  GTEST_FLAG_SET(brief, true);
  testing::InitGoogleTest(&argc, argv);
  int status = RUN_ALL_TESTS();
  MPI_Allreduce(MPI_IN_PLACE, &status, 1, MPI_INT, MPI_MAX, MPI_COMM_WORLD);
  partitions.clear();
  Kokkos::finalize();
  MPI_Finalize();
  return status;
}
