#pragma once

#include <mpi.h>

#include <optional>
#include <string>

#include "halobench/messages/gpu_aware_mpi.hpp"
#include "halobench/messages/transport.hpp"

namespace halobench {

/// The memory that messages start from, and what MPI makes of it.
struct TransportSupport {
  bool is_gpu = false;
  GpuAwareMpi awareness = GpuAwareMpi::unknown;

  /// For the least able rank of `comm`. Collective. Throws InputError, on all ranks.
  static TransportSupport of(MPI_Comm comm);

  /// Why `transport` cannot be used, and the mend; none if it can.
  [[nodiscard]] std::optional<std::string> why_unusable(Transport transport) const;
  /// `transport`, or what `automatic` stands for. Throws InputError if it cannot be used.
  [[nodiscard]] Transport choose(Transport transport) const;
};

}  // namespace halobench
