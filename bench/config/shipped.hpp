#pragma once

#include "core/files.hpp"

namespace halobench::bench {

// The build generates these from configs/ and configs/sites/.
const ShippedFiles& shipped_configs();
const ShippedFiles& shipped_sites();

}  // namespace halobench::bench
