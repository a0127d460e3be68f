#pragma once

#include <cstdint>
#include <vector>

namespace halobench::bench {

struct Summary {
  double min;
  double lower_quartile;
  double median;
  double upper_quartile;
  double max;

  /// Half the distance between the quartiles, as a share of the median.
  [[nodiscard]] double spread() const {
    return median > 0 ? (upper_quartile - lower_quartile) / (2 * median) : 0;
  }
};

/// `samples` must not be empty.
Summary summarize(std::vector<double> samples);

/// How many samples like `pilot` fix their median to within 0.5%, 19 times in 20.
std::int64_t samples_for_steady_median(const Summary& pilot);

}  // namespace halobench::bench
