#pragma once

#include <map>
#include <string>

namespace halobench::bench {

/// The text of each file, by file name.
using ShippedFiles = std::map<std::string, std::string>;

// The build generates these from configs/ and configs/sites/.
const ShippedFiles& shipped_configs();
const ShippedFiles& shipped_sites();

}  // namespace halobench::bench
