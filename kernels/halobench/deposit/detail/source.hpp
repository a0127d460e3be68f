#pragma once

#include "halobench/deposit/physics.hpp"

namespace halobench::detail {

/// A particle, ready to be spread.
template <int Dimensions, int Count>
struct Source {
  static constexpr int size = Dimensions + Count;

  Doubles<Dimensions> position;  ///< in cells
  Doubles<Count> moments;

  KOKKOS_FORCEINLINE_FUNCTION double& operator[](int at) {
    return at < Dimensions ? position[at] : moments[at - Dimensions];
  }
};

}  // namespace halobench::detail
