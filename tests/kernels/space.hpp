#pragma once

#include "halobench/platform/spaces.hpp"

namespace halobench::test {

/// The instance that tests give the library: the default one or, if TEST_ON_PARTITION is set, a
/// stream or half of the threads.
ExecutionSpace test_space();

}  // namespace halobench::test
