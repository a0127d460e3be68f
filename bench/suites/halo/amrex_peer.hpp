#pragma once

#include <optional>
#include <string>
#include <vector>

#include "halobench/halo/options.hpp"
#include "suites/halo/exchange.hpp"

// AMReX's own FillBoundary, FillBoundaryAndSync and SumBoundary. `sum_atomic` stands for its
// default sum. Keep mpi.h out of here: an AMReX built without MPI declares MPI's names itself.
namespace halobench::bench {

/// Why this build's AMReX cannot run the method, if it cannot.
std::optional<std::string> amrex_skip_reason(HaloMethod method, int ranks, bool on_gpu);

/// Such as "AMReX 26.10", or for a checkout "AMReX 26.10-12-g1a2b3c4"; empty if the build has none.
std::string amrex_version();

/// The same boxes on the same ranks of MPI_COMM_WORLD, on the GPU with this ordinal, if any.
/// A call is AMReX's own if `is_peer`, and else our drop-in's. `parameters` are for AMReX's
/// ParmParse. Collective. Only one may exist at a time, and only where there is no reason to skip.
/// Throws PeerError.
Exchange make_amrex_exchange(const std::vector<HaloField>& fields, const HaloOptions& options,
                             const Values& parameters, bool is_peer, int gpu_ordinal);

}  // namespace halobench::bench
