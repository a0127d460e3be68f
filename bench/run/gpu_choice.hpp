#pragma once

#include <optional>
#include <string>

#include "core/options.hpp"
#include "halobench/platform/vendor.hpp"

namespace halobench::bench {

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
