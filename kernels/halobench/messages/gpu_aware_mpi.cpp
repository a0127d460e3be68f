#include "halobench/messages/gpu_aware_mpi.hpp"

#include <array>

#include "halobench/input_error.hpp"

namespace halobench {

GpuAwareMpi judge(const MpiEvidence& evidence) {
  using enum GpuAwareMpi;
  using Library = MpiEvidence::Library;
  if (evidence.user_setting == "1") return forced_on;
  if (evidence.user_setting == "0") return forced_off;
  if (!evidence.user_setting.empty()) {
    throw InputError("HALOBENCH_GPU_AWARE_MPI: \"" + evidence.user_setting +
                     "\" will not do; use 1 or 0, or unset it");
  }
  // With this set, MPI_Init aborts unless the GPU transport layer is linked.
  if (evidence.library == Library::cray_mpich) return evidence.cray_setting == "1" ? yes : no;
  // Under UCX, the answer of these can be wrong either way.
  if (evidence.library == Library::open_mpi && evidence.major_version < 5) return unknown;
  if (!evidence.answer) return unknown;
  return *evidence.answer ? yes : no;
}

GpuAwareMpi gpu_aware_mpi() {
  return judge(ask_mpi_about_gpus());
}

const char* to_string(GpuAwareMpi state) {
  constexpr std::array names{"yes", "no", "unknown", "forced on", "forced off"};
  return names.at(static_cast<std::size_t>(state));
}

}  // namespace halobench
