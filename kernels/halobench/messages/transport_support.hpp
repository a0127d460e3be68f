#pragma once

#include <mpi.h>

#include <optional>
#include <string>

#include "halobench/messages/gpu_aware_mpi.hpp"
#include "halobench/messages/transport.hpp"

namespace halobench {

/// Whether messages start from GPU memory, and whether MPI can read that.
struct TransportSupport {
  bool is_gpu = false;
  GpuAwareMpi awareness = GpuAwareMpi::unknown;

  /// What every rank of `comm` supports. Collective. Throws InputError, on all ranks.
  static TransportSupport of(MPI_Comm comm);

  /// Why `transport` cannot be used, and what to do about it; none if it can.
  [[nodiscard]] std::optional<std::string> why_unusable(Transport transport) const;
  /// `transport`, or what `automatic` stands for. Throws InputError if it cannot be used.
  [[nodiscard]] Transport choose(Transport transport) const;
};

}  // namespace halobench
