#include "core/statistics.hpp"

#include <algorithm>
#include <cmath>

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

}  // namespace halobench::bench
