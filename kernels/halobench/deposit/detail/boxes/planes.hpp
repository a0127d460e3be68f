#pragma once

#include "halobench/deposit/detail/boxes/sinks.hpp"
#include "halobench/deposit/detail/tally.hpp"
#include "halobench/platform/launch.hpp"

// The kernels that go over a deposit's fields.
namespace halobench::detail {

/// One stored plane of one component of a local box.
struct BoxPlane {
  int box;
  int component;
  int k;
};

/// Ghosts of one component of a local box that no valid point copies.
struct OutsidePatch {
  int box;
  int component;
  Kokkos::Array<int, 3> lo;
  Kokkos::Array<int, 3> hi;
};

/// How a band of exact sums reaches the fields.
struct Rounding {
  ExactBoxSink sink;
  bool is_first;  ///< the first band sets the fields, and the others add to them
  /// For these components, `tally` is told of any valid point whose sum is faint.
  Kokkos::Array<bool, max_components> is_watched{};
  Kokkos::Array<int, 3> nghost{};
  TallyView tally{};
};

void zero_planes(const ExecutionSpace& space, Schedule schedule,
                 const DeviceArray<BoxPlane>& planes, const FieldSink& fields);

/// Also clears the sums.
void round_planes(const ExecutionSpace& space, Schedule schedule,
                  const DeviceArray<BoxPlane>& planes, const FieldSink& fields,
                  const Rounding& rounding);

/// Sets `sums` to the sum of each patch.
void sum_patches(const ExecutionSpace& space, const DeviceArray<OutsidePatch>& patches,
                 const FieldSink& fields, double* sums);

}  // namespace halobench::detail
