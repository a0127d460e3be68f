#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include "core/suite.hpp"
#include "profile/trace.hpp"
#include "results/profile.hpp"

namespace halobench::bench {

/// Sets a variant up afresh and profiles up to `calls` calls, in a region named `id`. Only the root
/// gets the profile. `trace` may be null. Collective.
Profile profile_trial(const std::string& id, const std::function<Trial()>& set_up,
                      std::int64_t calls, const Ranks& ranks, Trace* trace);

}  // namespace halobench::bench
