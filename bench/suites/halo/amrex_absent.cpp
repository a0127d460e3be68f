#include <stdexcept>

#include "suites/halo/amrex_peer.hpp"

namespace halobench::bench {

std::optional<std::string> amrex_skip_reason(HaloMethod /*method*/, int /*ranks*/,
                                             bool /*on_gpu*/) {
  return "this build has no AMReX; run scripts/add-amrex, or configure with AMReX_ROOT";
}

std::string amrex_version() {
  return "";
}

Exchange make_amrex_exchange(const std::vector<HaloField>& /*fields*/,
                             const HaloOptions& /*options*/, const Values& /*parameters*/,
                             bool /*is_peer*/, int /*gpu_ordinal*/) {
  throw std::logic_error("this build has no AMReX");
}

}  // namespace halobench::bench
