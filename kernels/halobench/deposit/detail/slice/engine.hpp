#pragma once

#include <cstdint>
#include <type_traits>

#include "halobench/deposit/detail/slice/job.hpp"
#include "halobench/deposit/detail/slice/tile_cpu.hpp"
#include "halobench/deposit/detail/slice/tile_gpu.hpp"
#include "halobench/deposit/detail/tiled.hpp"

namespace halobench::detail {

template <class Job, Schedule How>
using SliceKernel = std::conditional_t<How == Schedule::gpu, SliceTeam<Job>,
                                       CpuTask<SliceTileSums<Job>, LoneParticles<Job>>>;

/// The engine for a slice. With the caller's `sink_bytes`, it keeps within the particles' size and
/// three times the planes'. Throws InputError.
template <class Job, Schedule How>
Tiled<SliceKernel<Job, How>, How> make_slice_engine(const Locator& locator,
                                                    const DepositTuning& given,
                                                    std::int64_t sink_bytes = 0) {
  using Kernel = SliceKernel<Job, How>;
  constexpr std::int64_t cell_bytes =
      sizeof(double) * (Job::Physics::output_count + Job::Physics::field_count);
  const DepositTuning tuning = Tiled<Kernel, How>::in_effect(given);
  return {SliceTiling(locator, Job::order, Kernel::shape(tuning)), tuning,
          3 * cell_bytes * locator.stored[0] * locator.stored[1] - sink_bytes};
}

}  // namespace halobench::detail
