#pragma once

#include <cstdint>
#include <string>

#include "core/ranks.hpp"
#include "halobench/messages/transport_support.hpp"
#include "run/placement.hpp"

namespace halobench::bench {

struct KokkosInfo {
  std::string version;
  std::string backend;
  bool is_debug_build;  ///< of the kernels or of Kokkos
  bool has_tool;
};

/// Starts Kokkos on this rank's share of the node, and finalizes it when it goes. Collective.
/// Throws InputError if a rank of a GPU build has no GPU.
class Session {
 public:
  Session(const MpiJob& job, const GpuChoice& gpu, KokkosOptions options);
  ~Session();
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;

  [[nodiscard]] const Ranks& world() const { return job_.world(); }
  [[nodiscard]] const Ranks& node() const { return job_.node(); }
  [[nodiscard]] const Placement& placement() const { return placement_; }
  [[nodiscard]] const TransportSupport& transport_support() const { return support_; }
  /// Of the device's last cache level.
  [[nodiscard]] std::int64_t cache_bytes() const;
  static KokkosInfo kokkos_info();

 private:
  const MpiJob& job_;
  TransportSupport support_;
  Placement placement_;
};

}  // namespace halobench::bench
