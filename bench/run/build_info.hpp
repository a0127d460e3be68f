#pragma once

namespace halobench::bench {

struct BuildInfo {
  const char* version;
  const char* commit;  ///< "unknown" outside a git checkout
  const char* compiler;
  const char* type;
};

/// The build generates the definition.
BuildInfo build_info();

}  // namespace halobench::bench
