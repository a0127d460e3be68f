#include "run/placement.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <fstream>

#include "core/json.hpp"
#include "halobench/input_error.hpp"

namespace halobench::bench {

std::string Placement::serialize() const {
  Json fields{
      {"host", host}, {"cores", cores}, {"threads", threads}, {"visible_gpus", visible_gpus}};
  if (gpu) fields["gpu"] = {gpu->name, gpu->bus_id};
  return one_line(fields);
}

std::vector<Placement> Placement::deserialize(const std::vector<std::string>& texts) {
  std::vector<Placement> placements;
  for (const std::string& text : texts) {
    const Json fields = Json::parse(text);
    Placement& one = placements.emplace_back(
        Placement{fields["host"], fields["cores"].get<std::set<int>>(), fields["threads"]});
    one.visible_gpus = fields["visible_gpus"];
    if (fields.contains("gpu")) one.gpu = Gpu{fields["gpu"][0], fields["gpu"][1]};
  }
  return placements;
}

bool Placement::shares_cores_with(const Placement& other) const {
  return std::ranges::any_of(cores, [&](int core) { return other.cores.contains(core); });
}

int fair_thread_count(const Placement& rank, const std::vector<Placement>& node) {
  const auto sharers = std::ranges::count_if(
      node, [&](const Placement& other) { return rank.shares_cores_with(other); });
  return std::max(1, static_cast<int>(std::ssize(rank.cores) / std::max<long>(sharers, 1)));
}

bool is_crowded(const Placement& rank, const std::vector<Placement>& node) {
  std::set<int> cores;
  int threads = 0;
  for (const Placement& other : node) {
    if (!rank.shares_cores_with(other)) continue;
    cores.insert(other.cores.begin(), other.cores.end());
    threads += other.threads;
  }
  return threads > std::ssize(cores);
}

int count_gpus(const std::vector<Placement>& ranks) {
  std::set<std::pair<std::string, std::string>> gpus;
  for (const Placement& rank : ranks) {
    if (rank.gpu) gpus.emplace(rank.host, rank.gpu->bus_id);
  }
  return static_cast<int>(gpus.size());
}

void require_gpu_on_every_rank(const Ranks& world, const Placement& own, const std::string& error) {
  const auto without = world.sum(std::uint64_t{error.empty() ? 0U : 1U});
  world.agree_on([&] {
    if (error.empty()) return;
    throw InputError(fmt::format(
        "rank {} on {} sees no GPU ({}{}{}); {} of {} ranks have none. Launch on GPU "
        "nodes with a GPU for each rank, as with srun --gpus-per-task=1 --gpu-bind=none",
        world.rank(), own.host, error, own.visible_gpus.empty() ? "" : "; ", own.visible_gpus,
        without, world.size()));
  });
}

std::string visible_gpus() {
  std::string text;
  for (const char* name : {"CUDA_VISIBLE_DEVICES", "ROCR_VISIBLE_DEVICES", "HIP_VISIBLE_DEVICES",
                           "ZE_AFFINITY_MASK"}) {
    const char* const value = std::getenv(name);
    if (value != nullptr) text += fmt::format("{}{}={}", text.empty() ? "" : " ", name, value);
  }
  return text;
}

std::string host_name() {
  std::array<char, 256> name{};
  gethostname(name.data(), name.size() - 1);
  return name.data();
}

std::string cpu_name() {
  std::ifstream info("/proc/cpuinfo");
  for (std::string line; std::getline(info, line);) {
    const std::size_t colon = line.find(": ");
    if (line.starts_with("model name") && colon != std::string::npos) return line.substr(colon + 2);
  }
  return "unnamed CPU";
}

}  // namespace halobench::bench
