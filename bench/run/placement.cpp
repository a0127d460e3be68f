#include "run/placement.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <fstream>
#include <numeric>
#include <sstream>
#include <stdexcept>
#include <vector>

#include "core/json.hpp"
#include "core/launch_environment.hpp"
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

namespace {

/// Empty unless `text` is numbers from 0 to below `limit`, with commas between them.
std::vector<int> parse_ordinals(const std::string& text, int limit) {
  std::vector<int> ordinals;
  std::istringstream items(text);
  for (int ordinal = 0; items >> ordinal;) {
    if (ordinal < 0 || ordinal >= limit) return {};
    ordinals.push_back(ordinal);
    if (items.peek() == ',') items.ignore();
  }
  return items.eof() ? ordinals : std::vector<int>{};
}

}  // namespace

GpuChoice choose_gpu(const GpuRequest& request, const GpuCount& seen) {
  if (seen.count == 0) return {.error = seen.error};
  std::vector<int> ordinals(seen.count);
  std::iota(ordinals.begin(), ordinals.end(), 0);
  if (request.listed) ordinals = parse_ordinals(*request.listed, seen.count);
  if (ordinals.empty()) {
    return {.error = fmt::format("KOKKOS_VISIBLE_DEVICES={} must list numbers below {}",
                                 request.listed.value_or(""), seen.count)};
  }
  const int count = static_cast<int>(ordinals.size());
  const auto ids = request.device_id ? parse_ordinals(*request.device_id, count)
                                     : std::vector{request.local_rank % count};
  if (ids.size() != 1) {
    return {.error = fmt::format("Kokkos's device id {} must be below {}",
                                 request.device_id.value_or(""), count)};
  }
  return {ids[0], ordinals.at(ids[0])};
}

GpuChoice take_gpu(const KokkosOptions& options) {
  if (!is_gpu_build()) return {};
  const auto setting = [&](const char* option, const char* variable) {
    return options.contains(option) ? options.at(option) : environment_variable(variable);
  };
  const bool is_random =
      setting("--kokkos-map-device-id-by", "KOKKOS_MAP_DEVICE_ID_BY") == "random";
  GpuChoice choice = choose_gpu({environment_variable("KOKKOS_VISIBLE_DEVICES"),
                                 setting("--kokkos-device-id", "KOKKOS_DEVICE_ID"),
                                 is_random ? getpid() : launched_local_rank()},
                                count_visible_gpus());
  try {
    if (choice.error.empty()) use_gpu(choice.ordinal);
  } catch (const std::runtime_error& error) {
    choice.error = error.what();
  }
  return choice;
}

}  // namespace halobench::bench
