#pragma once

#include <AMReX_Config.H>

#include <string>

#include "core/value.hpp"

namespace halobench::bench {

#ifdef AMREX_USE_GPU
inline constexpr bool amrex_on_gpu = true;
#else
inline constexpr bool amrex_on_gpu = false;
#endif

#ifdef AMREX_USE_MPI
inline constexpr bool amrex_has_mpi = true;
#else
inline constexpr bool amrex_has_mpi = false;
#endif

/// AMReX runs on MPI_COMM_WORLD while this exists. Making and destroying it are collective.
class AmrexRuntime {
 public:
  /// `parameters` are for its ParmParse. `gpu_ordinal` is the GPU that Kokkos uses, if any.
  AmrexRuntime(Values parameters, int gpu_ordinal);
  ~AmrexRuntime();
  AmrexRuntime(const AmrexRuntime&) = delete;
  AmrexRuntime& operator=(const AmrexRuntime&) = delete;

  // Each gives why its times would be wrong, or else an empty string.
  [[nodiscard]] std::string trouble_at_start() const;
  [[nodiscard]] std::string unread_parameter() const;

  /// Throws PeerError on all ranks if one has `trouble`. Collective.
  void agree_on(const std::string& trouble);

 private:
  Values parameters_;
  int gpu_ordinal_;
  bool has_trouble_ = false;
};

}  // namespace halobench::bench
