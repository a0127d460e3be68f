#pragma once

#include <functional>
#include <string>

#include "core/ranks.hpp"
#include "results/result.hpp"
#include "run/memory.hpp"
#include "run/session.hpp"

namespace halobench::bench {

/// A digest of the program, which tells apart builds of one commit. It reads the
/// whole program, so ask on one rank only.
const std::string& build_id();

/// The machine, each rank's place on it, and what would spoil a timing. Collective.
Machine describe_machine(const Session& session);

/// Adds the copy bandwidth of all ranks together, and the time of an empty launch. Collective.
void measure_machine(const Session& session, const MemoryBudget& memory, Machine& machine);

/// Times a few fixed kernels before and after `work`. They tell
/// `compare` whether the machine was in the same state in two runs. Collective.
Gauges between_gauges(const Ranks& ranks, const std::function<void()>& work);

}  // namespace halobench::bench
