#pragma once

#include <string>

#include "core/suite.hpp"
#include "halobench/memory/design.hpp"
#include "halobench/platform/vendor.hpp"

// What the kinds with managed variants share.
namespace halobench::bench {

inline Parameter oversubscribe_parameter() {
  return {"oversubscribe", Type::boolean, false,
          "Allow more managed memory than the GPU has free, which can hang it"};
}

/// A Suite's `how_to_shrink`.
inline std::string how_to_fit_managed(const std::string& size_parameter) {
  return "lower " + size_parameter +
         R"(, or on a GPU run only managed variants with "oversubscribe": true)";
}

inline SkipReason managed_memory_skip_reason(bool is_managed) {
  if (!is_managed || has_managed_memory()) return std::nullopt;
  return "this build has HALOBENCH_MANAGED_MEMORY=OFF";
}

/// A note on what managed memory does on this machine. Kokkos must be initialized.
inline std::string describe_migration() {
  if (!current_gpu()) {
    return "There is no GPU, so nothing migrates: device, pinned and managed memory are all plain "
           "host memory, and these times say nothing of a GPU's.";
  }
  std::string settings;
  for (const auto& [name, value] : managed_memory_settings())
    settings.append(settings.empty() ? "" : "; ").append(name).append(": ").append(value);
  return "What decides how managed memory moves here: " + settings + '.';
}

}  // namespace halobench::bench
