#pragma once

#include <cstdint>
#include <functional>

#include "halobench/platform/launch.hpp"

#ifdef __FAST_MATH__
#error "halobench needs IEEE arithmetic, with sums kept in order: drop -ffast-math"
#endif

// Compilers can reorder sums without defining any macro: icpx does so by default. So a small kernel
// finds out what the compiler did.
namespace halobench::detail {

enum class FusedMultiplyAdd : std::uint8_t { allowed, refused };

/// What the test kernel found.
struct ArithmeticFaults {
  bool reorders_sums;
  bool assumes_finite;
  bool multiplies_by_reciprocals;
  bool fuses;
};

/// The compiler of the test kernel cannot see these values.
struct ArithmeticInputs {
  double quarter;
  double not_a_number;
  double five;
  double near_one;  ///< 1 + 2^-30
};

/// `Caller` gives each user a kernel of its own, which is compiled with that user's flags.
template <class Caller>
struct ArithmeticTest {
  ArithmeticInputs in;
  ArithmeticFaults* faults;

  KOKKOS_FUNCTION void operator()(int /*thread*/) const {
    constexpr double rounder = 0x1.8p52;
    *faults = {(in.quarter + rounder) - rounder != 0,
               0 * in.not_a_number == 0 || Kokkos::isfinite(in.not_a_number),
               in.five / 3 != 0x1.aaaaaaaaaaaabp0,
               in.near_one * in.near_one - (4 * in.quarter + 0x1p-29) != 0};
  }
};

void run_arithmetic_test(
    const ExecutionSpace& space, FusedMultiplyAdd fusion,
    const std::function<void(const ArithmeticInputs&, ArithmeticFaults*)>& launch);

/// Throws std::runtime_error if the calling file's flags let the compiler change results. Only the
/// first call that passes launches a kernel, and fences `space`.
template <class Caller>
void require_ieee_arithmetic(const ExecutionSpace& space, FusedMultiplyAdd fusion) {
  [[maybe_unused]] static const bool has_passed = [&] {
    run_arithmetic_test(space, fusion, [&](const ArithmeticInputs& in, ArithmeticFaults* faults) {
      Kokkos::parallel_for("halobench::arithmetic::test", Range(space, 0, 1),
                           ArithmeticTest<Caller>{in, faults});
    });
    return true;
  }();
}

}  // namespace halobench::detail
