#include "run/session.hpp"

#include <sched.h>
#include <unistd.h>

#include <Kokkos_Core.hpp>
#include <algorithm>
#include <cstdlib>

#ifdef KOKKOS_ENABLE_OPENMP
#include <omp.h>
#endif

namespace halobench::bench {
namespace {

std::set<int> usable_cores() {
  std::set<int> cores;
#ifdef KOKKOS_ENABLE_OPENMP
  // With OMP_PROC_BIND set, this thread is already pinned to the first of the rank's places.
  for (int place = 0; place < omp_get_num_places(); ++place) {
    std::vector<int> members(omp_get_place_num_procs(place));
    omp_get_place_proc_ids(place, members.data());
    cores.insert(members.begin(), members.end());
  }
#endif
  cpu_set_t mask;
  if (sched_getaffinity(0, sizeof(mask), &mask) == 0) {
    for (int core = 0; core < CPU_SETSIZE; ++core) {
      if (CPU_ISSET(core, &mask)) cores.insert(core);
    }
  }
  return cores;
}

void initialize_kokkos(const KokkosOptions& options) {
  Words words{"halobench"};
  append(words, to_arguments(options));
  int count = static_cast<int>(words.size());
  Kokkos::initialize(count, as_argv(words).data());
}

}  // namespace

Session::Session(const MpiJob& job, const GpuChoice& gpu, KokkosOptions options)
    : job_(job),
      support_(TransportSupport::of(job.world().comm())),
      placement_{host_name(), usable_cores()} {
  placement_.visible_gpus = visible_gpus();
  // Kokkos would abort that rank alone, and a launcher may leave the others waiting.
  require_gpu_on_every_rank(world(), placement_, gpu.error);
  const auto on_node = Placement::deserialize(node().gather(placement_.serialize()));
  options.emplace("--kokkos-disable-warnings", "1");  // crowding is flagged once, with the results
  if (is_gpu_build()) options["--kokkos-device-id"] = std::to_string(gpu.device_id);
  if (std::getenv("OMP_NUM_THREADS") == nullptr && std::getenv("KOKKOS_NUM_THREADS") == nullptr) {
    options.emplace("--kokkos-num-threads", std::to_string(fair_thread_count(placement_, on_node)));
  }
  initialize_kokkos(options);
  placement_.gpu = current_gpu();
  placement_.threads = placement_.gpu ? 1 : Kokkos::DefaultExecutionSpace().concurrency();
}

Session::~Session() {
  Kokkos::finalize();
}

KokkosInfo Session::kokkos_info() {
#if defined(__OPTIMIZE__) && !defined(__SANITIZE_ADDRESS__) && !defined(KOKKOS_ENABLE_DEBUG) && \
    !defined(KOKKOS_ENABLE_DEBUG_BOUNDS_CHECK) && defined(NDEBUG)
  constexpr bool is_debug_build = false;
#else
  constexpr bool is_debug_build = true;
#endif
  return {std::to_string(KOKKOS_VERSION_MAJOR) + '.' + std::to_string(KOKKOS_VERSION_MINOR) + '.' +
              std::to_string(KOKKOS_VERSION_PATCH),
          Kokkos::DefaultExecutionSpace::name(), is_debug_build,
          Kokkos::Tools::profileLibraryLoaded()};
}

std::int64_t Session::cache_bytes() const {
  if (placement_.gpu) return placement_.gpu->cache_bytes;
  constexpr std::int64_t if_unreported = std::int64_t{32} << 20;
  return std::max<std::int64_t>(sysconf(_SC_LEVEL3_CACHE_SIZE), if_unreported);
}

}  // namespace halobench::bench
