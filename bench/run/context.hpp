#pragma once

#include <string>

#include "results/result.hpp"
#include "run/memory.hpp"
#include "run/session.hpp"
#include "run/timing.hpp"

namespace halobench::bench {

/// A digest of the program, which tells apart builds of one commit. It reads the
/// whole program, so ask on one rank only.
const std::string& build_id();

/// The machine, each rank's place on it, and what would spoil a timing. Collective.
Machine describe_machine(const Session& session);

/// A copy of this many bytes runs at the speed of the device's memory, not of its cache.
std::int64_t bytes_past_cache(const Session& session);

/// Adds the copy bandwidth of all ranks together, and the time of an empty launch. Collective.
void measure_machine(const Session& session, const MemoryBudget& memory, Timer& timer,
                     Machine& machine);

}  // namespace halobench::bench
