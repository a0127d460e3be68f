#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <string>

#include "launch/site.hpp"

namespace halobench::bench {

inline constexpr std::int64_t unlimited_seconds = std::numeric_limits<std::int64_t>::max();

/// A time limit in any of Slurm's forms. Throws InputError.
std::int64_t parse_job_seconds(const std::string& time);

/// The time that the user gave, or else the one nearest to `wanted` that the site's `queues` allow.
/// Throws InputError if one of them cannot take the user's time or the nodes.
std::int64_t job_seconds(const Site& site, const Words& queues, int ranks,
                         const std::optional<std::string>& given, std::int64_t wanted);

}  // namespace halobench::bench
