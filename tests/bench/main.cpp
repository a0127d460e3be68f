#include <gtest/gtest.h>

#include "core/ranks.hpp"

int main(int argc, char** argv) {
  const halobench::bench::MpiJob job;
  GTEST_FLAG_SET(brief, true);
  testing::InitGoogleTest(&argc, argv);
  return job.world().any(RUN_ALL_TESTS() != 0) ? 1 : 0;
}
