#include "suites/halo/amrex_peer.hpp"

#include <AMReX.H>
#include <AMReX_MultiFab.H>

#include <exception>
#include <list>
#include <memory>
#include <string>

#include "halobench/adapters/amrex.hpp"
#include "suites/halo/amrex_runtime.hpp"

namespace halobench::bench {
namespace {

// Of either precision, whatever amrex::Real is.
template <class T>
using Array = amrex::FabArray<amrex::BaseFab<T>>;

template <class Fabs>
constexpr bool has_deterministic_sum = requires(Fabs& fabs, amrex::IntVect ghosts) {
  fabs.SumBoundary(0, 1, ghosts, ghosts, amrex::Periodicity(), true);
};

amrex::IntVect to_amrex(const Index3& index) {
  return {index[0], index[1], index[2]};
}

/// A 1D or 2D case is one cell thick, with no ghosts in the missing directions.
template <class T>
class AmrexGroup {
 public:
  AmrexGroup(const std::vector<HaloField>& fields, const HaloOptions& options,
             const Values& parameters, int gpu_ordinal)
      : runtime_(parameters, gpu_ordinal), method_(options.method), drop_in_(options) {
    runtime_.agree_on(runtime_.trouble_at_start());
    const Layout& layout = fields.front().shape.layout();
    const Domain& domain = layout.domain();
    periods_.assign(
        fields.size(),
        amrex::Periodicity(to_amrex({domain.period(0), domain.period(1), domain.period(2)})));
    amrex::BoxList cells;
    amrex::Vector<int> ranks;
    for (const Box& box : layout.boxes()) {
      ranks.push_back(layout.rank_of(static_cast<int>(cells.size())));
      cells.push_back({to_amrex(box.lo), to_amrex(box.hi)});
    }
    std::string trouble;
    try {
      const amrex::BoxArray boxes(std::move(cells));
      const amrex::DistributionMapping mapping(std::move(ranks));
      for (const HaloField& field : fields) add(field, boxes, mapping);
    } catch (const std::exception& error) {
      trouble = std::string("AMReX could not make the field: ") + error.what();
    }
    runtime_.agree_on(trouble);
  }

  std::vector<BasicStoredBox<T>> boxes() {
    std::vector<BasicStoredBox<T>> stored;
    for (Array<T>* field : pointers_) {
      for (const int box : field->IndexArray()) {
        const amrex::Box points = field->fabbox(box);
        stored.push_back(
            {(*field)[box].dataPtr(),
             BoxStorage::dense(
                 {detail::to_index(points.smallEnd()), detail::to_index(points.bigEnd())}, 0)});
      }
    }
    return stored;
  }

  /// AMReX fills a vector of fields in one call, but has no such sum.
  void exchange() {
    if (is_sum(method_)) {
      for (int at = 0; at < pointers_.size(); ++at) sum(*pointers_[at], ranges_[at]);
    } else if (pointers_.size() == 1 && method_ == HaloMethod::fill) {
      pointers_[0]->FillBoundary(0, components_[0], widths_[0], periods_[0]);
    } else if (method_ == HaloMethod::fill) {
      amrex::FillBoundary(pointers_, first_components_, components_, widths_, periods_);
    } else {
      for (int at = 0; at < pointers_.size(); ++at)
        pointers_[at]->FillBoundaryAndSync_nowait(0, components_[at], widths_[at], periods_[at]);
      for (Array<T>* field : pointers_) field->FillBoundaryAndSync_finish();
    }
  }

  /// AMReX reads some parameters only in a call.
  void require_parameters_read() {
    exchange();
    runtime_.agree_on(runtime_.unread_parameter());
  }

  void exchange_by_drop_in() { drop_in_.run(method_, pointers_, periods_[0], ranges_); }

 private:
  void add(const HaloField& field, const amrex::BoxArray& boxes,
           const amrex::DistributionMapping& mapping) {
    const FieldOptions& options = field.shape.options();
    amrex::IntVect nodal;
    for (int axis = 0; axis < 3; ++axis) nodal[axis] = options.nodal[axis] ? 1 : 0;
    pointers_.push_back(&fields_.emplace_back(amrex::convert(boxes, nodal), mapping, options.ncomp,
                                              to_amrex(options.nghost)));
    first_components_.push_back(0);
    components_.push_back(options.ncomp);
    widths_.push_back(to_amrex(field.active_nghost.value_or(options.nghost)));
    ranges_.push_back(
        {.nghost = widths_.back(), .dst_nghost = to_amrex(field.dst_nghost.value_or(Index3{}))});
  }

  template <class Fabs>
  void sum(Fabs& fabs, const AmrexRange& range) const {
    const amrex::IntVect sources = range.nghost.value_or(fabs.nGrowVect());
    if constexpr (has_deterministic_sum<Fabs>) {
      fabs.SumBoundary(0, fabs.nComp(), sources, range.dst_nghost, periods_[0],
                       method_ == HaloMethod::sum_deterministic);
    } else {
      fabs.SumBoundary(0, fabs.nComp(), sources, range.dst_nghost, periods_[0]);
    }
  }

  AmrexRuntime runtime_;
  HaloMethod method_;
  std::list<Array<T>> fields_;
  // One entry for each field.
  amrex::Vector<Array<T>*> pointers_;
  amrex::Vector<int> first_components_;
  amrex::Vector<int> components_;
  amrex::Vector<amrex::IntVect> widths_;
  amrex::Vector<amrex::Periodicity> periods_;
  std::vector<AmrexRange> ranges_;
  AmrexHalo drop_in_;
};

}  // namespace

std::optional<std::string> amrex_skip_reason(HaloMethod method, int ranks, bool on_gpu) {
  if (on_gpu != amrex_on_gpu) {
    return "only one of AMReX and Kokkos was built for a GPU; build both for the same device";
  }
  if (ranks > 1 && !amrex_has_mpi) return "this AMReX was built without MPI; run on one rank";
  if (method != HaloMethod::sum_deterministic) return std::nullopt;
  if (!has_deterministic_sum<Array<double>>)
    return "this AMReX has no deterministic sum; use a newer one";
  if (!on_gpu) return "AMReX ignores its deterministic flag on a CPU";
  return std::nullopt;
}

std::string amrex_version() {
  return "AMReX " + amrex::Version();
}

Exchange make_amrex_exchange(const std::vector<HaloField>& fields, const HaloOptions& options,
                             const Values& parameters, bool is_peer, int gpu_ordinal) {
  Exchange exchange;
  with_precision(fields.front().shape.options().precision, [&]<class T>() {
    const auto group = std::make_shared<AmrexGroup<T>>(fields, options, parameters, gpu_ordinal);
    exchange.boxes_with<T>() = group->boxes();
    exchange.call = [group, is_peer] {
      is_peer ? group->exchange() : group->exchange_by_drop_in();
    };
    if (parameters.begin() != parameters.end()) group->require_parameters_read();
  });
  exchange.fence = [] { amrex::Gpu::streamSynchronize(); };
  if (is_peer) exchange.peer = amrex_version();
  return exchange;
}

}  // namespace halobench::bench
