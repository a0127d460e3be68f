#include "halobench/messages/transport_support.hpp"

#include <cstdint>

#include "halobench/input_error.hpp"
#include "halobench/platform/vendor.hpp"

namespace halobench {

TransportSupport TransportSupport::of(MPI_Comm comm) {
  // Open MPI and MPICH answer by what they found on each node, so ranks may differ.
  enum Ability : std::uint8_t { misconfigured, unable, able };
  struct {
    int ability = misconfigured;
    int state = 0;
  } least;
  std::string error = "HALOBENCH_GPU_AWARE_MPI: another rank has a bad value; use 1 or 0";
  try {
    const GpuAwareMpi own = gpu_aware_mpi();
    least = {takes_device_pointers(own) ? able : unable, static_cast<int>(own)};
  } catch (const InputError& own) {
    error = own.what();
  }
  MPI_Allreduce(MPI_IN_PLACE, &least, 1, MPI_2INT, MPI_MINLOC, comm);
  if (least.ability == misconfigured) throw InputError(error);
  return {is_gpu_build(), static_cast<GpuAwareMpi>(least.state)};
}

std::optional<std::string> TransportSupport::why_unusable(Transport transport) const {
  if (!is_gpu || transport == Transport::automatic || transport == Transport::staged) {
    return std::nullopt;
  }
  if (transport == Transport::shared || transport == Transport::in_place) {
    return "shared windows hold host memory; use auto on a GPU";
  }
  if (takes_device_pointers(awareness)) return std::nullopt;
  return std::string(to_string(transport)) +
         " hands GPU memory to MPI, which is not known to take it (GPU-aware MPI: " +
         to_string(awareness) +
         "); load one that does, set MPICH_GPU_SUPPORT_ENABLED=1 on a Cray, or if you are sure set "
         "HALOBENCH_GPU_AWARE_MPI=1";
}

Transport TransportSupport::choose(Transport transport) const {
  if (const auto reason = why_unusable(transport)) throw InputError("transport: " + *reason);
  if (transport != Transport::automatic) return transport;
  if (!is_gpu) return Transport::shared;
  return takes_device_pointers(awareness) ? Transport::direct : Transport::staged;
}

}  // namespace halobench
