#include "halobench/stencil/detail/coefficients.hpp"

#include <cmath>

namespace halobench::detail {

Elimination eliminate(int points) {
  constexpr double alpha = compact_alpha;
  // The couplings decay fivefold a row. Subnormal ones would slow a CPU, and change no sum.
  const auto unless_tiny = [](double factor) { return std::abs(factor) < 1e-200 ? 0 : factor; };
  std::vector<RowFactors> rows(points, {1, 0, 0, alpha, alpha});
  for (int j = 2; j < points; ++j) {
    const double scale = 1 / (1 - alpha * rows[j - 1].high);
    rows[j] = {scale, alpha, 0, unless_tiny(-alpha * scale * rows[j - 1].low), alpha * scale};
  }
  for (int j = points - 3; j >= 1; --j) {
    RowFactors& row = rows[j];
    row.next = row.high;
    row.low -= row.next * rows[j + 1].low;
    row.high = unless_tiny(-row.next * rows[j + 1].high);
  }
  const double first_scale = 1 / (1 - alpha * rows[1].low);
  rows[0].low = alpha * first_scale;
  rows[0].high = -alpha * first_scale * rows[1].high;
  return {std::move(rows), first_scale};
}

std::array<double, 9> stencil_weights(double spacing) {
  const double near = 12 / (11 * spacing * spacing);
  const double far = 3 / (44 * spacing * spacing);
  return {0, 0, far, near, -2 * (near + far), near, far, 0, 0};
}

}  // namespace halobench::detail
