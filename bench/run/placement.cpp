#include "run/placement.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <fstream>

#include "json.hpp"

namespace halobench::bench {

std::string Placement::serialize() const {
  Json fields{{"host", host}, {"cores", cores}, {"threads", threads}};
  if (gpu) fields["gpu"] = {gpu->name, gpu->bus_id};
  return fields.dump();
}

std::vector<Placement> Placement::deserialize(const std::vector<std::string>& texts) {
  std::vector<Placement> placements;
  for (const std::string& text : texts) {
    const Json fields = Json::parse(text);
    Placement& one = placements.emplace_back(
        Placement{fields["host"], fields["cores"].get<std::set<int>>(), fields["threads"]});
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
