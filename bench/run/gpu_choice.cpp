#include "run/gpu_choice.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <numeric>
#include <sstream>
#include <stdexcept>
#include <vector>

#include "core/launch_environment.hpp"

namespace halobench::bench {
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
