#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "scene.hpp"

// The library's methods behind plain functions, as each one is slow to compile.
namespace halobench::test {

enum class Kernel : std::uint8_t { users, current, explicit_sources, beam_xy };

struct Method {
  std::string name;
  Kernel kernel;
  int order;
  bool is_exact;
  Deposited (*deposit)(const Scene&);
};

/// Every method and schedule, for a few kernels and every order among them.
const std::vector<Method>& methods();

}  // namespace halobench::test
