#pragma once

#include <cstdint>

#include "core/ranks.hpp"
#include "core/suite.hpp"

namespace halobench::bench {

/// `PHASE_seconds` for each phase of a trial that has them: the median over up to `calls` calls, of
/// the slowest rank's time. A fence ends each phase, so none overlaps. Collective.
Values time_phases(const Trial& trial, std::int64_t calls, const Ranks& ranks);

}  // namespace halobench::bench
