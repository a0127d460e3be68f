#pragma once

#include <array>
#include <vector>

namespace halobench::detail {

inline constexpr double compact_alpha = 2.0 / 11;

/// The factors of one row of the eliminated system.
struct RowFactors {
  double scale;     ///< the forward sweep gives scale * (right side - previous * the row before)
  double previous;  ///< zero in the first two rows
  double next;      ///< the backward sweep takes next * the row after away
  double low;       ///< couples the row to the rank's first; the first, to the left rank's last
  double high;      ///< likewise, at the other end
};

struct Elimination {
  std::vector<RowFactors> rows;
  double first_scale;  ///< of the first row, once the backward sweep reaches it
};

Elimination eliminate(int points);

/// The weights of the right side's nine points. The outer four are zero, but are loaded all the
/// same, as in x3d2.
std::array<double, 9> stencil_weights(double spacing);

}  // namespace halobench::detail
