#pragma once

#include <cmath>

namespace halobench::test {

/// The centred B-spline at a distance of `signed_distance` cells, from its textbook pieces.
inline long double spline(int order, long double signed_distance) {
  const long double d = std::abs(signed_distance);
  if (order == 0) return signed_distance >= -0.5L && signed_distance < 0.5L ? 1 : 0;
  if (d >= (order + 1) / 2.0L) return 0;
  if (order == 1) return 1 - d;
  if (order == 2) return d < 0.5L ? 0.75L - d * d : (1.5L - d) * (1.5L - d) / 2;
  return d < 1 ? 2.0L / 3 - d * d + d * d * d / 2 : (2 - d) * (2 - d) * (2 - d) / 6;
}

}  // namespace halobench::test
