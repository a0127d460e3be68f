#pragma once

#include <string>

namespace halobench::bench {

/// Markdown on the kinds, their variants and parameters, and the shipped configs.
std::string describe_suites();

}  // namespace halobench::bench
