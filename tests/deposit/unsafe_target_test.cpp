// Its target asks for unsafe arithmetic, which halobench::reproducible must undo.
#include <gtest/gtest.h>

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

}  // namespace
}  // namespace halobench::test
