#pragma once

#include <AMReX.H>
#include <AMReX_FabArray.H>

#include <initializer_list>
#include <memory>
#include <optional>
#include <ranges>
#include <span>
#include <vector>

#include "halobench/adapters/detail/amrex_plans.hpp"
#include "halobench/input_error.hpp"

#ifdef AMREX_USE_SYCL
#error "halobench's drop-in takes an AMReX for CPUs, CUDA or HIP; with SYCL, use HaloPlan"
#endif

namespace halobench {

/// What a call covers of one field. By default: all components, and all ghosts.
struct AmrexRange {
  int scomp = 0;
  std::optional<int> ncomp{};
  /// The ghosts that a fill writes, or that a sum reads.
  std::optional<amrex::IntVect> nghost{};
  /// The ghosts that a sum also writes.
  amrex::IntVect dst_nghost{0};
};

/// The fields of one call: a MultiFab or another FabArray of doubles or floats, `{&ex, &ey, &ez}`,
/// or a container of pointers to them. It refers to them, so use it only as an argument.
class AmrexFields {
 public:
  template <class Fab>
  AmrexFields(amrex::FabArray<Fab>& field) {
    add(field);
  }
  template <class Fabs>
  AmrexFields(std::initializer_list<Fabs*> fields) {
    for (Fabs* field : fields) add(*field);
  }
  template <std::ranges::range Pointers>
    requires requires(std::ranges::range_reference_t<const Pointers> field) { field->nGrowVect(); }
  AmrexFields(const Pointers& fields) {
    for (const auto& field : fields) add(*field);
  }

 private:
  friend class AmrexHalo;

  struct Entry {
    amrex::FabArrayBase* field;
    void (*list_boxes)(amrex::FabArrayBase&, std::vector<void*>&);
  };

  template <class Fab>
  void add(amrex::FabArray<Fab>& field) {
    precision_ = precision_of<typename Fab::value_type>;
    entries_.push_back({&field, [](amrex::FabArrayBase& base, std::vector<void*>& boxes) {
                          auto& fabs = static_cast<amrex::FabArray<Fab>&>(base);
                          boxes.resize(fabs.local_size());
                          for (int at = 0; at < fabs.local_size(); ++at)
                            boxes[at] = fabs.atLocalIdx(at).dataPtr();
                        }});
  }

  std::vector<Entry> entries_;
  Precision precision_{};
};

/// AMReX's FillBoundary and SumBoundary, by our kernels. Keep one for the whole run: it holds a
/// plan for each layout that it meets, and drops those that a regrid leaves unused.
///
/// Calls are collective over AMReX's current communicator. On a GPU they run on its current stream,
/// and like AMReX's wait for it unless in a NoSyncRegion. They throw InputError.
class AmrexHalo {
 public:
  /// The calls set the method and the widths; the rest of `options` applies.
  explicit AmrexHalo(const HaloOptions& options = {}) : options_(options) {}
  /// Copies share the plans. A move is a copy.
  AmrexHalo(const AmrexHalo&) = default;
  AmrexHalo& operator=(const AmrexHalo&) = default;

  void fill_boundary(const AmrexFields& fields, const amrex::Periodicity& period = {},
                     const AmrexRange& range = {}) {
    run(HaloMethod::fill, fields, period, std::span(&range, 1));
  }
  void fill_boundary_and_sync(const AmrexFields& fields, const amrex::Periodicity& period = {},
                              const AmrexRange& range = {}) {
    run(HaloMethod::fill_sync, fields, period, std::span(&range, 1));
  }
  void sum_boundary(const AmrexFields& fields, const amrex::Periodicity& period = {},
                    const AmrexRange& range = {}) {
    run(HaloMethod::sum_gather, fields, period, std::span(&range, 1));
  }

  /// Any method, with a range for each field or one for all.
  void run(HaloMethod method, const AmrexFields& fields, const amrex::Periodicity& period,
           std::span<const AmrexRange> ranges) {
    if (ranges.size() != 1 && ranges.size() != fields.entries_.size())
      throw InputError("ranges: there is not one for each field; give that, or one for all");
    uses_.clear();
    for (std::size_t at = 0; at < fields.entries_.size(); ++at) {
      const AmrexFields::Entry& entry = fields.entries_[at];
      const AmrexRange& range = ranges[ranges.size() == 1 ? 0 : at];
      if (entry.field->boxArray().empty()) continue;
      if (arrays_.size() == uses_.size()) arrays_.emplace_back();
      detail::ForeignField& arrays = arrays_[uses_.size()];
      entry.list_boxes(*entry.field, arrays.boxes);
      arrays.first_component = range.scomp;
      arrays.components = range.ncomp.value_or(entry.field->nComp() - range.scomp);
      uses_.push_back({entry.field, range.nghost.value_or(entry.field->nGrowVect()),
                       is_sum(method) ? range.dst_nghost : amrex::IntVect(0)});
    }
    if (uses_.empty()) return;
    detail::ForeignPlan& plan = plan_for(
        {method, fields.precision_, period.intVect(), amrex::ParallelContext::CommunicatorSub()});
#ifdef AMREX_USE_GPU
    plan.run(amrex::Gpu::gpuStream(), std::span(arrays_).first(uses_.size()));
    if (!amrex::Gpu::inNoSyncRegion()) amrex::Gpu::streamSynchronize();
#else
    plan.run(nullptr, std::span(arrays_).first(uses_.size()));
#endif
    for (const Use& use : uses_) use.field->setNGrowFilled(is_sum(method) ? use.dst : use.active);
  }

  /// How many plans it holds.
  [[nodiscard]] std::size_t plan_count() const { return plans_->size(); }

 private:
  struct Use {
    amrex::FabArrayBase* field;
    amrex::IntVect active;
    amrex::IntVect dst;
  };

  detail::ForeignPlan& plan_for(const detail::AmrexCallKey& call) {
    const auto has_fields = [&](const std::vector<detail::AmrexFieldKey>& keys) {
      return std::ranges::equal(keys, uses_, [](const detail::AmrexFieldKey& key, const Use& use) {
        return key.matches(*use.field, use.active, use.dst);
      });
    };
    if (detail::ForeignPlan* const known = plans_->find(call, has_fields)) return *known;
    if (plans_->size() == 0) {  // this object may outlive AMReX, but its plans must not
      amrex::ExecOnFinalize([held = std::weak_ptr(plans_)] {
        if (const auto plans = held.lock()) plans->clear();
      });
    }
    std::vector<detail::AmrexFieldKey> keys;
    keys.reserve(uses_.size());
    for (const auto& [field, active, dst] : uses_) {
      keys.push_back({field->nComp(), field->nGrowVect(), active, dst, field->ixType(),
                      field->DistributionMap(), field->boxArray()});
    }
    return plans_->add(call, std::move(keys), options_);
  }

  HaloOptions options_;
  std::shared_ptr<detail::AmrexPlans> plans_ = std::make_shared<detail::AmrexPlans>();
  // Kept between calls, so that those need not allocate.
  std::vector<Use> uses_;
  std::vector<detail::ForeignField> arrays_;
};

}  // namespace halobench
