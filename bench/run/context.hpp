#pragma once

#include <string>

#include "core/json.hpp"
#include "run/memory.hpp"
#include "run/session.hpp"

namespace halobench::bench {

/// Tells apart what the commit cannot: two sets of options, or of uncommitted changes. It reads the
/// whole program, so ask on one rank only.
const std::string& build_id();

/// Needs neither MPI nor Kokkos.
Json describe_build();

/// The machine, each rank's place on it, and what would spoil a timing. Collective.
Json describe_context(const Session& session);

/// The copy bandwidth of all ranks together, and the time of an empty launch. Collective.
Json measure_machine(const Session& session, const MemoryBudget& memory);

}  // namespace halobench::bench
