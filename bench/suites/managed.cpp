#include "suites/managed.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <vector>

#include "halobench/memory/design.hpp"
#include "halobench/platform/vendor.hpp"

namespace halobench::bench {

Parameter oversubscribe_parameter() {
  return {"oversubscribe", Type::boolean, false,
          "Allow more managed memory than the GPU has free, which can hang it"};
}

std::string how_to_fit_managed(const std::string& size_parameter) {
  return "lower " + size_parameter +
         R"(, or on a GPU run only managed variants with "oversubscribe": true)";
}

std::optional<std::string> managed_memory_skip_reason() {
  if (has_managed_memory()) return std::nullopt;
  return "this build has HALOBENCH_MANAGED_MEMORY=OFF";
}

std::string describe_migration() {
  if (!current_gpu()) {
    return "There is no GPU, so nothing migrates: device, pinned and managed memory are all plain "
           "host "
           "memory, and these times say nothing of a GPU's.";
  }
  std::vector<std::string> settings;
  for (const auto& [name, value] : managed_memory_settings())
    settings.push_back(fmt::format("{}: {}", name, value));
  return fmt::format("What decides how managed memory moves here: {}.", fmt::join(settings, "; "));
}

}  // namespace halobench::bench
