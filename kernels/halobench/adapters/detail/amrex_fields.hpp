#pragma once

#include <AMReX_FabArrayBase.H>
#include <AMReX_ParallelContext.H>
#include <AMReX_Periodicity.H>

#include <algorithm>
#include <memory>
#include <vector>

#include "halobench/halo/options.hpp"

// AMReX's descriptions of fields, as ours.
namespace halobench::detail {

inline Index3 to_index(const amrex::IntVect& vector) {
  Index3 index{};
  for (int axis = 0; axis < AMREX_SPACEDIM; ++axis) index[axis] = vector[axis];
  return index;
}

/// All that a plan depends on, for one field. It is alike on all ranks.
struct AmrexFieldKey {
  // The quickest comparisons come first.
  int ncomp;
  amrex::IntVect nghost;
  amrex::IntVect active_nghost;
  amrex::IntVect dst_nghost;
  amrex::IndexType type;
  amrex::DistributionMapping ranks;
  amrex::BoxArray boxes;

  [[nodiscard]] bool matches(const amrex::FabArrayBase& field, const amrex::IntVect& active,
                             const amrex::IntVect& dst) const {
    return ncomp == field.nComp() && nghost == field.nGrowVect() && active_nghost == active &&
           dst_nghost == dst && type == field.ixType() && ranks == field.DistributionMap() &&
           boxes == field.boxArray();
  }
};

inline std::shared_ptr<const Layout> layout_of(const amrex::BoxArray& array,
                                               const amrex::DistributionMapping& owners,
                                               const Domain& domain) {
  std::vector<Box> boxes;
  std::vector<int> ranks;
  for (int box = 0; box < array.size(); ++box) {
    const amrex::Box cells = amrex::enclosedCells(array[box]);
    boxes.push_back({to_index(cells.smallEnd()), to_index(cells.bigEnd())});
    ranks.push_back(amrex::ParallelContext::global_to_local_rank(owners[box]));
  }
  return std::make_shared<const Layout>(domain, std::move(boxes),
                                        amrex::ParallelContext::NProcsSub(), std::move(ranks));
}

/// A periodicity has no origin, and needs none: the domain starts where the boxes do.
inline Domain domain_of(const amrex::Box& cells, const amrex::IntVect& period) {
  Domain domain{{}, {}, to_index(cells.smallEnd())};
  for (int axis = 0; axis < AMREX_SPACEDIM; ++axis) {
    domain.periodic[axis] = period[axis] > 0;
    domain.n_cell[axis] = period[axis] > 0 ? period[axis] : cells.length(axis);
  }
  return domain;
}

inline FieldShape shape_of(std::shared_ptr<const Layout> layout, const amrex::IntVect& nghost,
                           int ncomp, amrex::IndexType type, Precision precision) {
  FieldOptions options{to_index(nghost), ncomp, {}, false, precision};
  for (int axis = 0; axis < AMREX_SPACEDIM; ++axis) options.nodal[axis] = type.nodeCentered(axis);
  return {std::move(layout), amrex::ParallelContext::MyProcSub(), options};
}

inline std::vector<HaloField> describe_fields(const std::vector<AmrexFieldKey>& keys,
                                              const amrex::IntVect& period, Precision precision) {
  std::vector<HaloField> fields;
  std::shared_ptr<const Layout> layout;
  const AmrexFieldKey* last = nullptr;
  for (const AmrexFieldKey& key : keys) {
    if (last == nullptr || key.ranks != last->ranks || !key.boxes.CellEqual(last->boxes)) {
      layout = layout_of(key.boxes, key.ranks,
                         domain_of(amrex::enclosedCells(key.boxes.minimalBox()), period));
    }
    last = &key;
    fields.emplace_back(shape_of(layout, key.nghost, key.ncomp, key.type, precision),
                        to_index(key.active_nghost), to_index(key.dst_nghost));
  }
  return fields;
}

}  // namespace halobench::detail
