#pragma once

#include <memory>
#include <span>
#include <vector>

#include "halobench/halo/options.hpp"

// A plan for the arrays of a code that does not use Kokkos. Keep Kokkos out of here, so that the
// caller needs none of its flags; and mpi.h, as an AMReX without MPI declares MPI's names itself.
namespace halobench::detail {

/// What the calling code runs on.
struct ForeignRuntime {
  const void* comm = nullptr;  ///< points to an MPI_Comm; null for one rank
  int threads = 1;
  int gpu_ordinal = -1;  ///< negative on a CPU
};

/// One field of a call, with each local box stored densely.
struct ForeignField {
  std::vector<void*> boxes;
  int first_component = 0;
  int components = 1;
};

class ForeignPlan {
 public:
  /// Starts Kokkos, until the program exits, unless it runs already. Collective. Throws InputError.
  ForeignPlan(const ForeignRuntime& runtime, const std::vector<HaloField>& fields,
              const HaloOptions& options);
  ~ForeignPlan();
  ForeignPlan(const ForeignPlan&) = delete;
  ForeignPlan& operator=(const ForeignPlan&) = delete;

  /// On a GPU it queues the work on `stream`, which is CUDA's or HIP's. Collective.
  void run(void* stream, std::span<const ForeignField> fields);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace halobench::detail
