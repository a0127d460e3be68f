#include "halobench/platform/ieee_arithmetic.hpp"

#include <limits>
#include <stdexcept>
#include <string>

namespace halobench::detail {
namespace {

/// Hides a value even from link-time optimization.
double opaque(double value) {
  const volatile double stored = value;
  return stored;
}

const char* describe(const ArithmeticFaults& faults, FusedMultiplyAdd fusion) {
  if (faults.reorders_sums) return "reorders sums";
  if (faults.assumes_finite) return "assumes that no value is NaN";
  if (faults.multiplies_by_reciprocals) return "divides by way of reciprocals";
  if (faults.fuses && fusion == FusedMultiplyAdd::refused) return "fuses multiplies and adds";
  return nullptr;
}

}  // namespace

void run_arithmetic_test(
    const ExecutionSpace& space, FusedMultiplyAdd fusion,
    const std::function<void(const ArithmeticInputs&, ArithmeticFaults*)>& launch) {
  const auto on_device = allocate<ArithmeticFaults>(space, "halobench::arithmetic::faults", 1);
  launch({opaque(0.25), opaque(std::numeric_limits<double>::quiet_NaN()), opaque(5),
          opaque(1 + 0x1p-30)},
         on_device.data());
  ArithmeticFaults faults{};
  Kokkos::deep_copy(space, Kokkos::View<ArithmeticFaults*, Kokkos::HostSpace>(&faults, 1),
                    on_device);
  space.fence("halobench::arithmetic::test");
  if (const char* fault = describe(faults, fusion)) {
    throw std::runtime_error(
        std::string("the compiler ") + fault +
        ", so halobench's results would be wrong; link its CMake targets, and let no flag such as "
        "-funsafe-math-optimizations, -ffp-contract=fast or -fp-model=fast follow theirs");
  }
}

}  // namespace halobench::detail
