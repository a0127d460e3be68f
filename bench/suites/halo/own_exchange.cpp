#include "suites/halo/own_exchange.hpp"

#include <string>
#include <vector>

#include "halobench/halo/plan.hpp"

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

class PlanExchange final : public Exchange {
 public:
  PlanExchange(Arrays lent, Field field, HaloPlan plan)
      : lent_(std::move(lent)), field_(std::move(field)), plan_(std::move(plan)) {}

  std::vector<StoredBox> boxes() override {
    std::vector<StoredBox> stored;
    for (const int box : field_.shape().local_boxes()) {
      stored.push_back({field_.view(box).data, field_.shape().storage(box)});
      stored.back().storage.offset = 0;
    }
    return stored;
  }
  void call() override { plan_.run(space_, field_); }
  void call_in_phases(const PhaseObserver& observer) override {
    plan_.run(space_, field_, observer);
  }
  void fence() override { space_.fence(fence_label_); }

 private:
  ExecutionSpace space_;
  Arrays lent_;
  Field field_;
  HaloPlan plan_;
  std::string fence_label_ = "halobench::halo::after_call";
};

}  // namespace

OwnExchange make_own_exchange(const FieldShape& shape, const HaloOptions& options, bool is_borrowed,
                              const Ranks& ranks) {
  const ExecutionSpace space;
  Arrays lent;
  Field field = [&] {
    if (is_borrowed) return make_borrowed_field(space, shape, lent);
    return is_in_place(options) ? make_shared_field(space, shape, ranks.comm())
                                : Field(space, shape);
  }();
  space.fence("halobench::halo::before_plan");
  std::unique_ptr<HaloPlan> plan;
  const double seconds = time_once(ranks, [&] {
    plan = std::make_unique<HaloPlan>(space, field.shape(), ranks.comm(), options);
    space.fence("halobench::halo::after_plan");
  });
  OwnExchange own{nullptr, field.shape(), seconds, ranks.most(plan->device_bytes()),
                  plan->transport()};
  own.exchange =
      std::make_unique<PlanExchange>(std::move(lent), std::move(field), std::move(*plan));
  return own;
}

}  // namespace halobench::bench
