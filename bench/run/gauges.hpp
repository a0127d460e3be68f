#pragma once

#include <functional>

#include "core/json.hpp"
#include "core/ranks.hpp"

namespace halobench::bench {

/// Times a few fixed kernels before and after `work`, as {name: [before, after]} in seconds. They
/// tell `compare` whether the machine was in the same state in two runs. Collective.
Json between_gauges(const Ranks& ranks, const std::function<void()>& work);

}  // namespace halobench::bench
