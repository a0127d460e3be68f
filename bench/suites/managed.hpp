#pragma once

#include <optional>
#include <string>

#include "core/parameter.hpp"

// What the kinds with managed variants share.
namespace halobench::bench {

Parameter oversubscribe_parameter();

/// A Suite's `how_to_shrink`.
std::string how_to_fit_managed(const std::string& size_parameter);

std::optional<std::string> managed_memory_skip_reason();

/// A note on what managed memory does on this machine. Kokkos must be initialized.
std::string describe_migration();

}  // namespace halobench::bench
