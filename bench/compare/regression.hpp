#pragma once

#include <vector>

namespace halobench::bench {

using Series = std::vector<double>;

struct Effect {
  double size;
  double standard_error;
  int degrees_of_freedom;
};

/// Least squares for `outcome` against `cause`, a constant and the `controls`. A control that adds
/// nothing, or that would explain the cause itself, is dropped. Needs more values than terms.
Effect fit_effect(Series outcome, Series cause, std::vector<Series> controls);

/// The t that Student's distribution exceeds in size with probability `risk`.
double student_limit(double risk, int degrees_of_freedom);

}  // namespace halobench::bench
