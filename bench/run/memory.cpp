#include "run/memory.hpp"

#include <fmt/format.h>
#include <malloc.h>
#include <sys/resource.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <limits>

#include "core/process_memory.hpp"
#include "core/units.hpp"
#include "halobench/input_error.hpp"

namespace halobench::bench {
namespace {

namespace fs = std::filesystem;

constexpr double no_limit = std::numeric_limits<double>::infinity();

/// Slurm and containers cap a job through its control group or one above it.
double control_group_bytes() {
  double room = no_limit;
  std::ifstream groups("/proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    const bool is_v2 = line.starts_with("0::");
    if (!is_v2 && line.find(":memory:") == std::string::npos) continue;
    const fs::path mount = is_v2 ? "/sys/fs/cgroup" : "/sys/fs/cgroup/memory";
    for (fs::path group = fs::path(line.substr(line.find(":/") + 1)).relative_path();;
         group = group.parent_path()) {
      const auto limit =
          read_number(mount / group / (is_v2 ? "memory.max" : "memory.limit_in_bytes"));
      const auto used = read_number(mount / group / "memory.stat", is_v2 ? "anon" : "total_rss");
      room = std::min(room, limit.value_or(no_limit) - used.value_or(0));
      if (group.empty()) break;
    }
  }
  return room;
}

double free_node_bytes() {
  return std::min(1024 * read_number("/proc/meminfo", "MemAvailable:").value_or(no_limit),
                  control_group_bytes());
}

/// What `ulimit -v` leaves for a case. It counts addresses that are reserved and never used, which
/// a footprint does not: the padding round huge pages, and a peer's pool for each thread.
double free_address_space(int threads) {
  rlimit limit{};
  if (getrlimit(RLIMIT_AS, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY) return no_limit;
  // Otherwise each thread's first malloc reserves 64 MiB, at a time that nobody can foresee.
  mallopt(M_ARENA_MAX, 1);
  const double used = 1024 * read_number("/proc/self/status", "VmSize:").value_or(0);
  const double reserve = (48 + 16.0 * threads) * (1 << 20);
  return std::max(0.0, 0.9 * (static_cast<double>(limit.rlim_cur) - used - reserve));
}

void require_room(double needed, double free, const std::string& where, const char* bound,
                  const std::string& mend) {
  if (needed <= free) return;
  throw InputError(fmt::format("it needs {} {} of memory {}, but {} is free; {}", bound,
                               format_bytes(needed), where, format_bytes(free), mend));
}

}  // namespace

MemoryBudget::MemoryBudget(const Ranks& world, const Ranks& node, std::optional<Gpu> gpu,
                           int threads)
    : world_(world),
      node_(node),
      gpu_(std::move(gpu)),
      node_bytes_(free_node_bytes()),
      process_bytes_(free_address_space(threads)) {
  const double sharers = sum_over_device(1);
  const double share = gpu_ ? static_cast<double>(gpu_->free_bytes) / sharers
                            : std::min(node_bytes_ / sharers, process_bytes_);
  fair_share_ = static_cast<std::int64_t>(std::clamp(share, 0.0, 0x1p60));
}

double MemoryBudget::sum_over_device(double bytes) const {
  const std::string device = gpu_ ? gpu_->bus_id : "";
  const auto devices = node_.gather(device);
  const auto amounts = node_.gather(std::to_string(bytes));
  double sum = 0;
  for (std::size_t rank = 0; rank < devices.size(); ++rank) {
    if (devices[rank] == device) sum += std::stod(amounts[rank]);
  }
  return sum;
}

void MemoryBudget::require_in_total(double bytes, const std::string& mend) const {
  const double free = world_.sum(static_cast<double>(fair_share_));
  world_.agree_on([&] { require_room(bytes, free, "in all", "at least", mend); });
}

void MemoryBudget::require(const Footprint& needs, const std::string& mend) const {
  const auto host =
      static_cast<double>(needs.host_bytes + (gpu_ ? needs.staging_bytes : needs.device_bytes));
  const double on_node = node_.sum(host);
  const double on_device = sum_over_device(static_cast<double>(needs.device_bytes));
  world_.agree_on([&] {
    const std::string rank = fmt::format("rank {}", world_.rank());
    if (gpu_) {
      require_room(on_device, static_cast<double>(gpu_->free_bytes), "on the GPU of " + rank,
                   "about", mend);
    }
    require_room(on_node, node_bytes_, "on the node of " + rank, "about", mend);
    require_room(host, process_bytes_, "under the ulimit of " + rank, "about", mend);
  });
}

}  // namespace halobench::bench
