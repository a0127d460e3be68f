#pragma once

#include <nlohmann/json.hpp>

namespace halobench::bench {

/// Keeps keys in the order they were written.
using Json = nlohmann::ordered_json;

}  // namespace halobench::bench
