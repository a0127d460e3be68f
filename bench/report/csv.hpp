#pragma once

#include <span>
#include <string>

#include "core/json.hpp"

namespace halobench::bench {

/// RFC 4180, with a row for each record, and a column for each parameter and figure that any has.
/// No text in it is a formula to a spreadsheet.
std::string render_csv(std::span<const Json> results);

}  // namespace halobench::bench
