#pragma once

#include <map>
#include <string>

namespace halobench::bench {

/// The text of each file in configs/, by file name. The build generates the definition.
const std::map<std::string, std::string>& shipped_configs();

}  // namespace halobench::bench
