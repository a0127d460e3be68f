#pragma once

#include "halobench/deposit/physics.hpp"
#include "halobench/platform/launch.hpp"

namespace halobench::detail {

/// The axis that lies `steps` after `axis`, going round.
KOKKOS_FORCEINLINE_FUNCTION constexpr int turned(int axis, int steps) {
  return axis + steps < 3 ? axis + steps : axis + steps - 3;
}

/// `values[at]`, without making a GPU keep the array in memory.
template <class T, std::size_t Size>
KOKKOS_FORCEINLINE_FUNCTION T pick(const Kokkos::Array<T, Size>& values, int at) {
  T picked = values[on_gpu ? 0 : at];
  HALOBENCH_UNROLL
  for (int other = 1; on_gpu && other < int{Size}; ++other)
    picked = at == other ? values[other] : picked;
  return picked;
}

/// One particle's terms in one component:
///   term(i, j, k) = along[i] * across(j, k), with across = sum over r of second[r][j] *
///   third[r][k].
/// Component c has the axes c, c + 1 and c + 2, so all components have the same form, and the
/// `third` of one is the `second` of the next. No term is larger than the largest of `along`. The
/// product for r = 1 is at most a third of that for r = 0, in magnitude.
template <int Order, int Rank>
struct Factors {
  static constexpr int length = Order + 1;
  static constexpr int width = Order + Rank;

  Doubles<length> along;
  Kokkos::Array<Doubles<width>, Rank> second;
  Kokkos::Array<Doubles<width>, Rank> third;
  Kokkos::Array<int, 3> first;   ///< the lowest point
  Kokkos::Array<int, 3> extent;  ///< the factors past this are zero

  /// Every schedule forms its products here, so all round alike.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION double across(int j, int k) const {
    const double product = pick(second[0], j) * pick(third[0], k);
    if constexpr (Rank == 1) {
      return product;
    } else {
      return product + pick(second[1], j) * pick(third[1], k);
    }
  }

  /// Calls `visit(i, j, k, term)` within the extent.
  template <class Visit>
  KOKKOS_FORCEINLINE_FUNCTION void for_each_term(Visit visit) const {
    for (int k = 0; k < extent[2]; ++k) {
      for (int j = 0; j < extent[1]; ++j) {
        const double share = across(j, k);
        HALOBENCH_UNROLL
        for (int i = 0; i < length; ++i) {
          if (i < length - 1 || extent[0] == length) visit(i, j, k, along[i] * share);
        }
      }
    }
  }

  /// No term is smaller than this, unless it is zero.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION double least_term() const {
    const auto lower = [](double least, double value) {
      return value != 0 && Kokkos::abs(value) < least ? Kokkos::abs(value) : least;
    };
    Doubles<3> least{Kokkos::Experimental::finite_max_v<double>, 1, 1};
    for (int i = 0; i < length; ++i) least[0] = lower(least[0], along[i]);
    for (int j = 0; j < width; ++j) {
      least[1] = lower(least[1], second[0][j]);
      least[2] = lower(least[2], third[0][j]);
    }
    return least[0] * least[1] * least[2] / Rank;
  }
};

}  // namespace halobench::detail
