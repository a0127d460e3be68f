// Its target asks for unsafe arithmetic, which halobench::reproducible must undo.
#include <gtest/gtest.h>

#include <stdexcept>

#include "halobench/deposit/reproducible.hpp"
#include "scene.hpp"

namespace halobench::test {
namespace {

TEST(UnsafeFlags, OnTheTargetAreUndone) {
  const Scene scene{{{4, 1}, {0, 0}, {4, 1}, 0},
                    {{0.5, 0.5, 1e9}, {1.5, 0.5, 0x1.23456789p-27}, {2.5, 0.5, NAN}}};
  const Deposited result = deposit<ReproducibleDeposit<UsersPhysics, 0>, UsersPhysics>(scene);
  EXPECT_EQ(result.outputs[0], 1e9);
  EXPECT_EQ(result.outputs[1], 0x1.23456789p-27);
  EXPECT_EQ(result.counts.rejected, 1);
}

TEST(UnsafeFlags, ThatFlushSubnormalsNeverLoseASum) {
  for (const double weight : {1.5e308, 1e300, 1e-280, 1e-300}) {
    const Scene scene{{{4, 1}, {0, 0}, {4, 1}, 0}, {{0.5, 0.5, weight}}};
    try {
      EXPECT_EQ((deposit<ReproducibleDeposit<UsersPhysics, 0>, UsersPhysics>(scene).outputs[0]),
                weight);
    } catch (const std::runtime_error& error) {
      EXPECT_TRUE(weight > 1e307 || weight < 1e-288) << error.what();
    }
  }
}

}  // namespace
}  // namespace halobench::test
