// A Kokkos program that knows nothing of halobench, for the profiler to watch.
// With the argument "early" it finalizes MPI before Kokkos; with "late" it starts MPI after Kokkos.
// With "many" it has more regions than a table has rows.
#include <mpi.h>

#include <Kokkos_Core.hpp>
#include <Kokkos_Profiling_ProfileSection.hpp>
#include <chrono>
#include <string>
#include <string_view>
#include <thread>

namespace {

using Array = Kokkos::View<double*>;

void step(const Array& values) {
  Kokkos::Profiling::pushRegion("step");
  const Array temporary("temporary", 500'000);
  Kokkos::parallel_for("fill|ones", 1000, KOKKOS_LAMBDA(int at) { values(at) = 1; });
  double sum = 0;
  Kokkos::parallel_reduce(
      "sum", 1000, KOKKOS_LAMBDA(int at, double& part) { part += values(at); }, sum);
  Kokkos::Profiling::popRegion();
}

void nap(int depth) {
  Kokkos::Profiling::pushRegion("nap");
  std::this_thread::sleep_for(std::chrono::milliseconds(20));
  if (depth > 1) nap(depth - 1);
  Kokkos::Profiling::popRegion();
}

void nap_in_every_other_region(int rank) {
  for (int region = 0; region < 80; ++region) {
    Kokkos::Profiling::pushRegion("small " + std::to_string(region));
    if (region % 2 == rank) std::this_thread::sleep_for(std::chrono::milliseconds(1));
    Kokkos::Profiling::popRegion();
  }
}

void simulate(int rank) {
  Kokkos::Profiling::pushRegion("main");
  const Array values("values", 1'000'000);
  Kokkos::Profiling::ProfilingSection section("last two steps");
  for (int steps = 0; steps < 3; ++steps) {
    if (steps == 1) section.start();
    step(values);
  }
  section.stop();
  Kokkos::deep_copy(Array("copy", values.size()), values);
  if (rank == 0) nap(2);
}  // "main" is left open

}  // namespace

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape)
  const std::string_view order = argc > 1 ? argv[1] : "";
  if (order == "late") Kokkos::initialize();
  MPI_Init(&argc, &argv);
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  if (order != "late") Kokkos::initialize();
  simulate(rank);
  if (order == "many") nap_in_every_other_region(rank);
  const bool does_mpi_end_first = order == "early" || order == "late";
  if (does_mpi_end_first) MPI_Finalize();
  Kokkos::finalize();
  if (!does_mpi_end_first) MPI_Finalize();
}
