#pragma once

#include <string>

#include "results/result.hpp"
#include "run/memory.hpp"
#include "run/session.hpp"

namespace halobench::bench {

/// Tells apart what the commit cannot: two sets of options, or of uncommitted changes. It reads the
/// whole program, so ask on one rank only.
const std::string& build_id();

/// The machine, each rank's place on it, and what would spoil a timing. Collective.
Machine describe_machine(const Session& session);

/// Adds the copy bandwidth of all ranks together, and the time of an empty launch. Collective.
void measure_machine(const Session& session, const MemoryBudget& memory, Machine& machine);

}  // namespace halobench::bench
