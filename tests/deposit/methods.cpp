#include "methods.hpp"

#include "halobench/deposit/adaptive.hpp"
#include "halobench/deposit/global.hpp"
#include "halobench/deposit/hipace.hpp"
#include "halobench/deposit/reproducible.hpp"
#include "halobench/deposit/shared.hpp"

namespace halobench::test {
namespace {

/// So many particles are always binned, however few of them live.
template <class Deposit, class Physics, Schedule How>
Deposited deposit_among_dead(const Scene& scene) {
  constexpr int dead = How == Schedule::gpu ? DepositTuning{}.max_atomic_particles
                                            : cpu_tuning::deposit_serial_particles;
  Scene padded = scene;
  padded.particles.resize(scene.particles.size() + dead + 1, {NAN, NAN, 0});
  Deposited result = deposit<Deposit, Physics>(padded);
  result.weights.resize(scene.particles.size());
  return result;
}

/// With every setting at one end of its range.
template <class Deposit, class Physics, bool AtMost>
Deposited deposit_at_limit(const Scene& scene) {
  DepositTuning tuning;
  for (const auto& setting : DepositTuning::settings())
    tuning.*setting.member = AtMost ? setting.max : setting.min;
  if (AtMost && !on_gpu) {  // Kokkos gives a CPU's team only 32 KiB of scratch memory
    tuning.binning_chunks = 128;
    tuning.chunks_per_task = 128;
    tuning.copies_per_task = 4096;
  }
  return deposit<Deposit, Physics>(scene, tuning);
}

template <class Physics, int Order, Schedule How>
void add_schedule(Kernel kernel, const std::string& schedule, std::vector<Method>& all) {
  using Shared = SharedDeposit<Physics, Order, How>;
  all.push_back({"shared" + schedule, kernel, Order, false, deposit<Shared, Physics>});
  all.push_back({"shared, tiles of 3" + schedule, kernel, Order, false,
                 [](const Scene& scene) { return deposit<Shared, Physics>(scene, 3); }});
  using Adaptive = AdaptiveDeposit<Physics, Order, How>;
  using Reproducible = ReproducibleDeposit<Physics, Order, How>;
  all.push_back({"adaptive" + schedule, kernel, Order, false, deposit<Adaptive, Physics>});
  all.push_back({"adaptive, binned" + schedule, kernel, Order, false,
                 deposit_among_dead<Adaptive, Physics, How>});
  all.push_back({"reproducible" + schedule, kernel, Order, true, deposit<Reproducible, Physics>});
  if constexpr (How == Schedule::gpu) {
    all.push_back({"adaptive, least tuning", kernel, Order, false,
                   deposit_at_limit<Adaptive, Physics, false>});
    all.push_back({"reproducible, most tuning", kernel, Order, true,
                   deposit_at_limit<Reproducible, Physics, true>});
  } else {
    all.push_back({"reproducible, binned" + schedule, kernel, Order, true,
                   deposit_among_dead<Reproducible, Physics, How>});
  }
}

template <class Physics, int Order>
void add_kernel(Kernel kernel, std::vector<Method>& all) {
  all.push_back({"global", kernel, Order, false, deposit<GlobalDeposit<Physics, Order>, Physics>});
  add_schedule<Physics, Order, Schedule::gpu>(kernel, " as on a GPU", all);
  if constexpr (!on_gpu) add_schedule<Physics, Order, Schedule::cpu>(kernel, " as on a CPU", all);
}

}  // namespace

const std::vector<Method>& methods() {
  static const std::vector<Method> all = [] {
    std::vector<Method> list;
    add_kernel<UsersPhysics, 0>(Kernel::users, list);
    add_kernel<BeamCurrentXY, 1>(Kernel::beam_xy, list);
    add_kernel<PlasmaCurrent, 2>(Kernel::current, list);
    add_kernel<ExplicitSources, 3>(Kernel::explicit_sources, list);
    return list;
  }();
  return all;
}

}  // namespace halobench::test
