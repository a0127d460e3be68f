#pragma once

#include "json.hpp"
#include "run/memory.hpp"
#include "run/session.hpp"

namespace halobench::bench {

/// Needs neither MPI nor Kokkos.
Json describe_build();

/// The machine, each rank's place on it, and what would spoil a timing. Collective.
Json describe_context(const Session& session);

/// The copy bandwidth of all ranks together, and the time of an empty launch. Collective.
Json measure_machine(const Session& session, const MemoryBudget& memory);

}  // namespace halobench::bench
