#pragma once

#include <AMReX_FabArray.H>
#include <AMReX_Geometry.H>

#include <string>
#include <vector>

#include "halobench/adapters/detail/amrex_fields.hpp"
#include "halobench/grid/field.hpp"
#include "halobench/input_error.hpp"

namespace halobench {

/// One component of a MultiFab or another FabArray, as a field that a deposit can write to. It is
/// valid until that is regridded. Its local boxes are numbered as by `MFIter::LocalIndex`. Unlike
/// the drop-in, this header needs Kokkos's flags. With an AMReX that has no MPI, include it after
/// AMReX's own. Throws InputError.
template <class Fab>
BasicField<typename Fab::value_type> borrow_field(amrex::FabArray<Fab>& fabs,
                                                  const amrex::Geometry& geometry,
                                                  int component = 0) {
  using T = typename Fab::value_type;
  if (component < 0 || component >= fabs.nComp()) {
    throw InputError("component: the field lacks it; use 0 to " + std::to_string(fabs.nComp() - 1));
  }
  const Domain domain = detail::domain_of(geometry.Domain(), geometry.periodicity().intVect());
  const FieldShape shape =
      detail::shape_of(detail::layout_of(fabs.boxArray(), fabs.DistributionMap(), domain),
                       fabs.nGrowVect(), 1, fabs.ixType(), precision_of<T>);
  std::vector<BasicBorrowedBox<T>> boxes;
  for (const int box : shape.local_boxes()) {
    const BoxStorage& dense = shape.storage(box);
    boxes.push_back({fabs[box].dataPtr(component), dense.row_stride, dense.plane_stride,
                     dense.points.volume()});
  }
  return {shape, boxes};
}

}  // namespace halobench
