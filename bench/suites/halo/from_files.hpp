#pragma once

#include "config/amrex/box_file.hpp"
#include "core/suite.hpp"

// What a `halo` case takes from its `boxes_file`. Both are collective, and throw InputError.
namespace halobench::bench {

/// The list that `boxes_file` and `level` name.
BoxList read_listed_boxes(const Workload& workload);

/// The domain, periodicity and centring that `given` leaves to the file.
Values values_implied_by_file(const Workload& given);

}  // namespace halobench::bench
