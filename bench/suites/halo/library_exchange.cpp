#include <memory>
#include <string>
#include <vector>

#include "halobench/halo/census.hpp"
#include "halobench/halo/plan.hpp"
#include "suites/halo/variant.hpp"

namespace halobench::bench {
namespace {

using Arrays = std::vector<DeviceArray<double>>;

/// As a code of its own would hold it: a plain, dense array for each box, which `arrays` keeps.
Field make_borrowed_field(const ExecutionSpace& space, const FieldShape& shape, Arrays& arrays) {
  std::vector<BorrowedBox> boxes;
  for (const int box : shape.local_boxes()) {
    const BoxStorage dense = BoxStorage::dense(shape.storage(box).points, 0);
    arrays.emplace_back(Kokkos::view_alloc(space, "halobench::bench::borrowed_box"),
                        dense.component_stride * shape.options().ncomp);
    boxes.push_back(
        {arrays.back().data(), dense.row_stride, dense.plane_stride, dense.component_stride});
  }
  return {shape, boxes};
}

struct PlannedField {
  explicit PlannedField(const HaloSetup& setup) : field(make_field(setup)) {
    space.fence("halobench::halo::before_plan");
    plan_seconds = time_once(setup.ranks, [&] {
      plan = std::make_unique<HaloPlan>(space, field.shape(), setup.ranks.comm(), setup.options);
      space.fence("halobench::halo::after_plan");
    });
  }

  Field make_field(const HaloSetup& setup) {
    if (setup.workload.get<bool>("borrowed")) return make_borrowed_field(space, setup.shape, lent);
    return is_in_place(setup.options) ? make_shared_field(space, setup.shape, setup.ranks.comm())
                                      : Field(space, setup.shape);
  }

  ExecutionSpace space;
  Arrays lent;
  Field field;
  std::unique_ptr<HaloPlan> plan;
  double plan_seconds = 0;
  std::string fence_label = "halobench::halo::after_call";
};

}  // namespace

std::vector<StoredBox> boxes_of(const Field& field) {
  std::vector<StoredBox> stored;
  for (const int box : field.shape().local_boxes()) {
    stored.push_back({field.view(box).data, field.shape().storage(box)});
    stored.back().storage.offset = 0;
  }
  return stored;
}

Exchange make_library_exchange(const HaloSetup& setup) {
  const Ranks& ranks = setup.ranks;
  const auto own = std::make_shared<PlannedField>(setup);
  Exchange exchange{.boxes = boxes_of(own->field),
                    .call = [own] { own->plan->run(own->space, own->field); },
                    .fence = [own] { own->space.fence(own->fence_label); },
                    .phased_call =
                        [own](const PhaseObserver& observer) {
                          own->plan->run(own->space, own->field, observer);
                        },
                    .figures = {{"plan_seconds", own->plan_seconds},
                                {"plan_bytes", ranks.most(own->plan->device_bytes())}}};
  if (own->plan->transport() == Transport::datatype)
    exchange.time_limit = setup.workload.get<double>("datatype_seconds");
  if (ranks.size() == 1) return exchange;
  exchange.description.set("transport", to_string(own->plan->transport()));
  if (setup.workload.get<bool>("phases")) {
    const HaloCensus census = take_census(own->field.shape(), setup.options);
    exchange.description.update({{"messages", ranks.most(census.messages_sent)},
                                 {"bytes_sent", ranks.most(census.bytes_sent)}});
  }
  return exchange;
}

}  // namespace halobench::bench
