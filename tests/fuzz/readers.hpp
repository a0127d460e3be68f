#pragma once

#include <functional>
#include <map>
#include <string>

namespace halobench::bench {

/// Each takes any bytes, and may refuse them only with an InputError.
const std::map<std::string, std::function<void(const std::string&)>>& readers();

}  // namespace halobench::bench
