// Flags that reorder sums follow the library's here, so only the run-time check is left.
#include <gtest/gtest.h>

#include <stdexcept>
#include <string>

#include "halobench/deposit/reproducible.hpp"
#include "scene.hpp"

namespace halobench::test {
namespace {

struct WeightOnly : PlainPhysics<3, 1> {
  [[nodiscard]] KOKKOS_FUNCTION static Moments<1> moments(double weight, const Doubles<3>& /*u*/) {
    return {{weight}};
  }
};

// nvcc keeps its device code in order whatever the host compiler is told.
TEST(UnsafeFlags, AfterTheLibrarysAreRefusedOrHarmless) {
  const Scene scene{{{4, 1}, {0, 0}, {4, 1}, 0}, {{0.5, 0.5, 1e9}, {1.5, 0.5, 0x1.23456789p-27}}};
  for (int attempt = 0; attempt < 2; ++attempt) {
    try {
      const Deposited result = deposit<ReproducibleDeposit<WeightOnly, 0>, WeightOnly>(scene);
      EXPECT_EQ(result.outputs[1], 0x1.23456789p-27);
    } catch (const std::runtime_error& error) {
      EXPECT_TRUE(std::string(error.what()).starts_with("the compiler reorders sums"))
          << error.what();
    }
  }
}

}  // namespace
}  // namespace halobench::test
