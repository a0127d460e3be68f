#pragma once

#include <map>
#include <string>
#include <vector>

#include "core/target.hpp"

namespace halobench::bench {

struct Suite;

/// What a config says that a case must give.
struct Expectations {
  std::map<std::string, std::string> digests;  ///< by family, for its reproducible variants
  std::vector<Target> targets;

  /// Adds the `digests` and `targets` of a benchmark or case. Throws InputError.
  void add(const Json& object, const std::string& path, const Suite& suite);
};

}  // namespace halobench::bench
