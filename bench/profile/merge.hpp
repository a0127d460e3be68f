#pragma once

#include "core/json.hpp"
#include "core/ranks.hpp"
#include "profile/profiler.hpp"

namespace halobench::bench {

/// The `profile` of a result record, on the root. Collective.
Json merge_profiles(Profiler& profiler, const Ranks& ranks);

}  // namespace halobench::bench
