#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "core/options.hpp"
#include "core/ranks.hpp"
#include "halobench/platform/vendor.hpp"

namespace halobench::bench {

/// Where one rank runs.
struct Placement {
  std::string host;
  std::set<int> cores;
  int threads = 1;
  std::optional<Gpu> gpu{};
  std::string visible_gpus{};  ///< as the launcher set them, such as "CUDA_VISIBLE_DEVICES=2"

  [[nodiscard]] std::string serialize() const;
  static std::vector<Placement> deserialize(const std::vector<std::string>& texts);

  [[nodiscard]] bool shares_cores_with(const Placement& other) const;
};

/// The threads that a rank can run without crowding the others on its node, itself among them.
int fair_thread_count(const Placement& rank, const std::vector<Placement>& node);

/// Whether the ranks that share cores with `rank` run more threads than they have cores.
bool is_crowded(const Placement& rank, const std::vector<Placement>& node);

int count_gpus(const std::vector<Placement>& ranks);

/// Throws InputError, on all ranks, if one of them has an `error` in place of a GPU. Collective.
void require_gpu_on_every_rank(const Ranks& world, const Placement& own, const std::string& error);

std::string visible_gpus();
std::string host_name();
std::string cpu_name();

/// What decides a rank's GPU, by Kokkos's rules.
struct GpuRequest {
  std::optional<std::string> listed{};     ///< KOKKOS_VISIBLE_DEVICES
  std::optional<std::string> device_id{};  ///< a place in that list
  int local_rank = 0;
};

struct GpuChoice {
  int device_id = 0;    ///< for Kokkos
  int ordinal = 0;      ///< for the driver
  std::string error{};  ///< why the rank has none
};

GpuChoice choose_gpu(const GpuRequest& request, const GpuCount& seen);

/// Chooses this rank's GPU and makes it current; does nothing in a CPU build. Call it before
/// MPI_Init, which may pick the network card that is nearest to the current GPU.
GpuChoice take_gpu(const KokkosOptions& options);

}  // namespace halobench::bench
