#pragma once

#include <string>

#include "core/json.hpp"

namespace halobench::bench {

/// A merged profile as Markdown, with the columns of AMReX's TinyProfiler.
std::string render_profile(const Json& profile);

}  // namespace halobench::bench
