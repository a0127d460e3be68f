#include "run/context.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <ctime>

#include "core/files.hpp"
#include "core/statistics.hpp"
#include "halobench/memory/design.hpp"
#include "run/machine_kernels.hpp"

namespace halobench::bench {
namespace {

std::string utc_now() {
  const std::time_t now = std::time(nullptr);
  std::array<char, 32> text{};
  return {text.data(), std::strftime(text.data(), text.size(), "%FT%TZ", std::gmtime(&now))};
}

/// Such as "0-3,8".
std::string range_list(const std::set<int>& numbers) {
  std::string text;
  for (const int first : numbers) {
    if (numbers.contains(first - 1)) continue;
    int last = first;
    while (numbers.contains(last + 1)) ++last;
    text += (text.empty() ? "" : ",") + std::to_string(first);
    if (last > first) text += '-' + std::to_string(last);
  }
  return text;
}

RankPlace describe(const Placement& rank) {
  RankPlace place{rank.host, range_list(rank.cores), rank.threads, {}, rank.visible_gpus};
  if (rank.gpu) place.gpu = {rank.gpu->name, rank.gpu->bus_id};
  return place;
}

/// Records only variables that are known to change a timing. Others may hold secrets, and results
/// get shared.
std::map<std::string, std::string> timing_variables() {
  std::map<std::string, std::string> variables;
  for (const char* name :
       {"GLIBC_TUNABLES", "HSA_XNACK", "KOKKOS_VISIBLE_DEVICES", "MPICH_GPU_IPC_ENABLED",
        "MPICH_GPU_IPC_THRESHOLD", "MPICH_GPU_MANAGED_MEMORY_SUPPORT_ENABLED",
        "MPICH_GPU_SUPPORT_ENABLED", "MPICH_OFI_NIC_POLICY", "MPIR_CVAR_ENABLE_GPU", "OMP_PLACES",
        "OMP_PROC_BIND", "OMP_WAIT_POLICY", "UCX_TLS", "ZE_FLAT_DEVICE_HIERARCHY"}) {
    if (const char* value = std::getenv(name)) variables[name] = value;
  }
  return variables;
}

}  // namespace

const std::string& build_id() {
  static const std::string id = digest_of_bytes(read_file("/proc/self/exe", 4096));
  return id;
}

Machine describe_machine(const Session& session) {
  const Placement& own = session.placement();
  const Ranks& world = session.world();
  const auto everywhere = Placement::deserialize(world.gather(own.serialize()));
  const auto on_node = Placement::deserialize(session.node().gather(own.serialize()));
  const bool has_gpu = own.gpu && !own.gpu->is_cpu;
  const int gpus = has_gpu ? count_gpus(everywhere) : 0;

  const KokkosInfo kokkos = Session::kokkos_info();

  std::vector<std::string> warnings;
  if (kokkos.is_debug_build) warnings.emplace_back("this is a debug build");
  if (own.gpu && !has_gpu) warnings.emplace_back("a CPU stands in for the GPU");
  if (has_gpu && gpus < world.size()) warnings.emplace_back("ranks share a GPU");
  if (world.any(is_crowded(own, on_node))) warnings.emplace_back(crowded_warning);
  if (kokkos.has_tool) warnings.emplace_back("a Kokkos tool is loaded");

  const auto settings = managed_memory_settings();
  const GpuAwareMpi awareness = session.transport_support().awareness;
  Machine machine{.date = utc_now(),
                  .kokkos = kokkos.version,
                  .backend = kokkos.backend,
                  .mpi = mpi_library_name(),
                  .gpu_aware_mpi = to_string(awareness),
                  .mpi_takes_device_pointers = takes_device_pointers(awareness),
                  .managed_memory = Machine::ManagedMemory{has_managed_memory(),
                                                           {settings.begin(), settings.end()}},
                  .allocates_asynchronously = allocates_asynchronously(),
                  .device = own.gpu ? own.gpu->name : cpu_name(),
                  .gpus = gpus,
                  .threads = own.threads,
                  .environment = timing_variables(),
                  .warnings = warnings};
  std::ranges::transform(everywhere, std::back_inserter(machine.placement), describe);
  return machine;
}

std::int64_t bytes_past_cache(const Session& session) {
  return std::min(8 * session.cache_bytes(), std::int64_t{1} << 29);
}

void measure_machine(const Session& session, const MemoryBudget& memory, Timer& timer,
                     Machine& machine) {
  const Ranks& world = session.world();
  const auto median_seconds = [&](const Timed& work, std::int64_t batch) {
    const Timing timing = timer.measure("machine", work, {.max_seconds = 0.2, .batch = batch});
    return summarize(timing.seconds_per_call).median;
  };
  // A GPU copies in batches, to hide the launch.
  const std::int64_t bytes = std::min(bytes_past_cache(session), memory.fair_share() / 2);
  const double copy_seconds = median_seconds(make_copy(bytes), session.placement().gpu ? 8 : 1);
  machine.copy_bytes_per_second = world.sum(static_cast<double>(bytes)) / copy_seconds;
  machine.empty_launch_seconds = median_seconds(make_empty_launch(), 1);
}

}  // namespace halobench::bench
