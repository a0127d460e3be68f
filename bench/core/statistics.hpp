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

/// The t that Student's distribution exceeds in size with probability `risk`.
double student_limit(double risk, int degrees_of_freedom);

struct Estimate {
  double value;
  double standard_error;
  int degrees_of_freedom;

  /// Half the width of the interval that misses the true value with probability `risk`.
  [[nodiscard]] double margin(double risk) const {
    return student_limit(risk, degrees_of_freedom) * standard_error;
  }
};

/// The mean without the lowest and the highest fifth, so that a few disturbed values do not move
/// it. Its error is Tukey and McLaughlin's. `values` must not be empty.
Estimate trimmed_mean(std::vector<double> values);

}  // namespace halobench::bench
