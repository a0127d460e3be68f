#include "core/statistics.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace halobench::bench {

Summary summarize(std::vector<double> samples) {
  std::ranges::sort(samples);
  const auto quantile = [&](double share) {
    const double position = share * static_cast<double>(samples.size() - 1);
    return std::lerp(samples[static_cast<std::size_t>(std::floor(position))],
                     samples[static_cast<std::size_t>(std::ceil(position))],
                     position - std::floor(position));
  };
  return {samples.front(), quantile(0.25), quantile(0.5), quantile(0.75), samples.back()};
}

std::int64_t samples_for_steady_median(const Summary& pilot) {
  // For normal noise, sigma is the spread / 0.6745, and a median's error is 1.2533 sigma / sqrt(n).
  const double root = 1.96 * 1.2533 * (pilot.spread() / 0.6745) / 0.005;
  return static_cast<std::int64_t>(std::min(root * root, 1e9)) + 1;
}

Json describe_samples(const std::vector<double>& samples) {
  constexpr std::size_t max_kept = 200;
  const std::size_t kept = std::min(samples.size(), max_kept);
  Json evenly_spaced = Json::array();
  for (std::size_t at = 0; at < kept; ++at) {
    evenly_spaced.push_back(samples[at * samples.size() / kept]);
  }
  const Summary summary = summarize(samples);
  return {
      {"median", summary.median},
      {"spread", summary.spread()},
      {"mean", std::reduce(samples.begin(), samples.end()) / static_cast<double>(samples.size())},
      {"min", summary.min},
      {"lower_quartile", summary.lower_quartile},
      {"upper_quartile", summary.upper_quartile},
      {"max", summary.max},
      {"sample_count", samples.size()},
      {"samples", std::move(evenly_spaced)}};
}

}  // namespace halobench::bench
