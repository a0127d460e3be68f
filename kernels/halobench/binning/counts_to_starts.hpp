#pragma once

#include <Kokkos_Core.hpp>

namespace halobench {

/// For a scan that replaces each count by the sum of those before it.
struct CountsToStarts {
  int* starts;

  KOKKOS_FUNCTION void operator()(int bin, int& placed, bool is_final) const {
    const int count = starts[bin];
    if (is_final) starts[bin] = placed;
    placed += count;
  }
};

}  // namespace halobench
