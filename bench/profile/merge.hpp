#pragma once

#include "json.hpp"
#include "profile/profiler.hpp"
#include "run/ranks.hpp"

namespace halobench::bench {

/// The `profile` of a result record, on the root. Collective.
Json merge_profiles(Profiler& profiler, const Ranks& ranks);

}  // namespace halobench::bench
