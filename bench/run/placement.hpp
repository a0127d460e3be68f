#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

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

}  // namespace halobench::bench
