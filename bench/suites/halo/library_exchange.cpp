#include <algorithm>
#include <memory>
#include <string>
#include <vector>

#include "halobench/halo/census.hpp"
#include "halobench/halo/plan.hpp"
#include "suites/halo/variant.hpp"

namespace halobench::bench {
namespace {

/// The fields of a case, and the library's plan for them.
struct PlannedFields {
  PlannedFields(const HaloSetup& setup, Exchange& exchange) : planned(setup.fields) {
    for (HaloField& one : planned) {
      with_precision(one.shape.options().precision, [&]<class T>() {
        const BasicField<T> field = make_field<T>(setup, one.shape);
        std::ranges::copy(boxes_of(field), std::back_inserter(exchange.boxes_with<T>()));
        fields.push_back(field);
      });
      one.shape = fields.back().shape();
    }
    parts.assign(fields.begin(), fields.end());
    space.fence("halobench::halo::before_plan");
    plan_seconds = time_once(setup.ranks, [&] {
      plan = std::make_unique<HaloPlan>(space, planned, setup.ranks.comm(), setup.options);
      space.fence("halobench::halo::after_plan");
    });
  }

  template <class T>
  BasicField<T> make_field(const HaloSetup& setup, const FieldShape& shape) {
    if (setup.workload.get<bool>("borrowed")) return make_borrowed_field<T>(shape);
    return is_in_place(setup.options) ? make_shared_field<T>(space, shape, setup.ranks.comm())
                                      : BasicField<T>(space, shape);
  }

  /// As a code of its own would hold it: a plain, dense array for each box.
  template <class T>
  BasicField<T> make_borrowed_field(const FieldShape& shape) {
    std::vector<BasicBorrowedBox<T>> boxes;
    for (const int box : shape.local_boxes()) {
      const BoxStorage dense = BoxStorage::dense(shape.storage(box).points, 0);
      lent.emplace_back(Kokkos::view_alloc(space, "halobench::bench::borrowed_box"),
                        dense.component_stride * shape.options().ncomp * sizeof(T));
      boxes.push_back({reinterpret_cast<T*>(lent.back().data()), dense.row_stride,
                       dense.plane_stride, dense.component_stride});
    }
    return {shape, boxes};
  }

  ExecutionSpace space;
  std::vector<DeviceArray<std::byte>> lent;
  std::vector<HaloField> planned;
  std::vector<AnyField> fields;
  std::vector<FieldPart> parts;
  std::unique_ptr<HaloPlan> plan;
  double plan_seconds = 0;
  std::string fence_label = "halobench::halo::after_call";
};

}  // namespace

Exchange make_library_exchange(const HaloSetup& setup) {
  const Ranks& ranks = setup.ranks;
  Exchange exchange;
  const auto own = std::make_shared<PlannedFields>(setup, exchange);
  exchange.call = [own] { own->plan->run(own->space, own->parts); };
  exchange.fence = [own] { own->space.fence(own->fence_label); };
  exchange.phased_call = [own](const PhaseObserver& observer) {
    own->plan->run(own->space, own->parts, observer);
  };
  exchange.figures = {{"plan_seconds", own->plan_seconds},
                      {"plan_bytes", ranks.most(own->plan->device_bytes())}};
  if (own->plan->transport() == Transport::datatype)
    exchange.time_limit = setup.workload.get<double>("datatype_seconds");
  if (ranks.size() == 1) return exchange;
  exchange.description.set("transport", to_string(own->plan->transport()));
  if (setup.workload.get<bool>("phases")) {
    const HaloCensus census =
        take_census(own->planned, setup.options, {setup.options.method}).front();
    exchange.description.update({{"messages", ranks.most(census.messages_sent)},
                                 {"bytes_sent", ranks.most(census.bytes_sent)}});
  }
  return exchange;
}

}  // namespace halobench::bench
