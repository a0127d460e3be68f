#pragma once

#include "core/ranks.hpp"
#include "profile/profiler.hpp"
#include "results/profile.hpp"

namespace halobench::bench {

/// Only the root's is filled in. Collective.
Profile merge_profiles(Profiler& profiler, const Ranks& ranks);

}  // namespace halobench::bench
