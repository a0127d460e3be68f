#pragma once

#include <functional>

#include "core/ranks.hpp"
#include "results/result.hpp"

namespace halobench::bench {

/// Times a few fixed kernels before and after `work`. They tell
/// `compare` whether the machine was in the same state in two runs. Collective.
Gauges between_gauges(const Ranks& ranks, const std::function<void()>& work);

}  // namespace halobench::bench
