#pragma once

#include <mpi.h>

#include <vector>

#include "halobench/grid/field_shape.hpp"
#include "halobench/platform/communicator.hpp"

namespace halobench::detail {

/// Throws InputError on every rank unless all give their own share of the same fields, and agree in
/// the `other` arguments. Collective.
void require_common_shapes(MPI_Comm comm, const std::vector<const FieldShape*>& shapes,
                           const std::vector<CommonArgument>& other = {});

}  // namespace halobench::detail
