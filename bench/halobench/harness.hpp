#pragma once

// All that a benchmark outside this tree needs. docs/own-benchmarks.md is the guide.

#include "core/hash.hpp"
#include "core/suite.hpp"
#include "halobench/input_error.hpp"
#include "suites/halo/variant.hpp"
