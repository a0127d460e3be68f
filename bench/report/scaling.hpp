#pragma once

#include "report/columns.hpp"

namespace halobench::bench {

/// Parallel efficiency against the smallest run of each series; blank without `scaling`.
Column efficiency_column(const Section& section);

}  // namespace halobench::bench
