#include <gtest/gtest.h>
#include <mpi.h>

#include <Kokkos_Core.hpp>

// Tests use EXPECT, not ASSERT, around collectives: a rank that left early would hang the others.
int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  Kokkos::initialize();
  GTEST_FLAG_SET(brief, true);
  testing::InitGoogleTest(&argc, argv);
  int status = RUN_ALL_TESTS();
  MPI_Allreduce(MPI_IN_PLACE, &status, 1, MPI_INT, MPI_MAX, MPI_COMM_WORLD);
  Kokkos::finalize();
  MPI_Finalize();
  return status;
}
