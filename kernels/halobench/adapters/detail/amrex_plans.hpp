#pragma once

#include <AMReX_GpuDevice.H>
#include <AMReX_OpenMP.H>
#include <AMReX_ParallelReduce.H>

#include <algorithm>
#include <list>
#include <memory>
#include <vector>

#include "halobench/adapters/detail/amrex_fields.hpp"
#include "halobench/adapters/detail/foreign_plan.hpp"

namespace halobench::detail {

/// MPI's type, or the stand-in of an AMReX without MPI.
using AmrexComm = decltype(amrex::ParallelContext::CommunicatorSub());

/// What a plan depends on, besides its fields.
struct AmrexCallKey {
  HaloMethod method;
  Precision precision;
  amrex::IntVect period;
  AmrexComm comm;

  bool operator==(const AmrexCallKey&) const = default;
};

/// It points into `call`.
inline ForeignRuntime runtime_of([[maybe_unused]] const AmrexCallKey& call) {
  return {
#ifdef AMREX_USE_MPI
      .comm = &call.comm,
#endif
      .threads = amrex::OpenMP::get_max_threads(),
#ifdef AMREX_USE_GPU
      .gpu_ordinal = amrex::Gpu::Device::deviceId(),
#endif
  };
}

/// The plans for AMReX's fields, found by what they describe and never by an address. All ranks
/// make the same calls, so they hold the same plans.
class AmrexPlans {
 public:
  static constexpr std::size_t capacity = 256;

  /// Null if there is none. `has_fields(keys)` says whether those are the call's.
  template <class Predicate>
  ForeignPlan* find(const AmrexCallKey& call, Predicate has_fields) {
    const auto found = std::ranges::find_if(recent_, [&](const Entry& entry) {
      return entry.call == call && has_fields(entry.fields);
    });
    if (found == recent_.end()) return nullptr;
    recent_.splice(recent_.begin(), recent_, found);
    return found->plan.get();
  }

  /// Collective. Throws InputError.
  ForeignPlan& add(const AmrexCallKey& call, std::vector<AmrexFieldKey> fields,
                   HaloOptions options) {
    drop_unused(call.comm);
    options.method = call.method;
    auto plan = std::make_unique<ForeignPlan>(
        runtime_of(call), describe_fields(fields, call.period, call.precision), options);
    recent_.push_front({call, std::move(fields), std::move(plan)});
    return *recent_.front().plan;
  }

  void clear() { recent_.clear(); }
  [[nodiscard]] std::size_t size() const { return recent_.size(); }

 private:
  struct Entry {
    AmrexCallKey call;
    std::vector<AmrexFieldKey> fields;
    std::unique_ptr<ForeignPlan> plan;
  };

  /// After a regrid, only plans still hold the old DistributionMapping.
  [[nodiscard]] bool is_unused(const amrex::DistributionMapping& ranks) const {
    amrex::Long holders = 0;
    for (const Entry& entry : recent_) {
      holders += std::ranges::count_if(entry.fields, [&](const AmrexFieldKey& field) {
        return amrex::DistributionMapping::SameRefs(field.ranks, ranks);
      });
    }
    return ranks.linkCount() <= holders;
  }

  /// Drops the plans of `comm` that all its ranks find unused, and the oldest if there are too
  /// many.
  void drop_unused(AmrexComm comm) {
    std::vector<int> drops;
    for (const Entry& entry : recent_) {
      if (entry.call.comm != comm) continue;
      const bool has_unused_field = std::ranges::any_of(
          entry.fields, [&](const AmrexFieldKey& field) { return is_unused(field.ranks); });
      drops.push_back(has_unused_field || drops.size() + 1 >= capacity ? 1 : 0);
    }
    amrex::ParallelAllReduce::Min(drops.data(), static_cast<int>(drops.size()), comm);
    auto drop = drops.begin();
    recent_.remove_if([&](const Entry& entry) { return entry.call.comm == comm && *drop++ != 0; });
  }

  std::list<Entry> recent_;  ///< the latest first
};

}  // namespace halobench::detail
