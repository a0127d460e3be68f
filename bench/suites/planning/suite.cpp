#include "core/suite.hpp"

#include <fmt/format.h>

#include "core/process_memory.hpp"
#include "halobench/grid/layout.hpp"
#include "halobench/input_error.hpp"
#include "suites/planning/share.hpp"

namespace halobench::bench {
namespace {

std::int64_t product(const Index3& sides) {
  return std::int64_t{sides[0]} * sides[1] * sides[2];
}

class PlanningTrial final : public Trial {
 public:
  PlanningTrial(const PlannedJob& job, HaloMethod method) : job_(job), method_(method) {}

  Verdict check(bool /*may_repeat*/) override {
    release_freed_memory();
    reset_peak_resident_bytes();
    call();
    return {format_digest(share_.digest),
            is_data_sound() ? "" : "the plan does not move one value for each ghost",
            std::nullopt,
            {{"boxes", product(job_.boxes)},
             {"own_boxes", share_.boxes},
             {"peers", share_.peers},
             {"plan_bytes", share_.plan_bytes},
             {"peak_resident_bytes", peak_resident_bytes()}}};
  }

  void call() override { share_ = plan_one_share(job_, method_); }
  void fence() override {}  // uploads fence

  /// Among equal boxes, each takes as many values as it has ghosts, and gives what it gets.
  bool is_data_sound() override {
    const std::int64_t ghosts =
        product(job_.box_size + job_.nghost + job_.nghost) - product(job_.box_size);
    return share_.values_in == share_.boxes * ghosts &&
           share_.values_sent == share_.values_received;
  }
  Json figures() override { return Json::object(); }

 private:
  PlannedJob job_;
  HaloMethod method_;
  PlannedShare share_;
};

class PlanningWorkload final : public Workload {
 public:
  PlanningWorkload(const Json& parameters, int ranks)
      : job_{parameters["box_count"], parameters["box_size"], parameters["nghost"],
             parameters["planned_ranks"]},
        ranks_(ranks) {
    if (product(job_.boxes) > max_boxes || product(job_.boxes) > 65'536L * job_.ranks) {
      throw InputError(
          fmt::format("box_count: use up to {} boxes in all, and 65536 a rank", max_boxes));
    }
  }

  [[nodiscard]] double least_bytes() const override { return 0; }

  Footprint footprint(const std::vector<const Variant*>& /*variants*/, int /*rank*/) override {
    const std::int64_t own_boxes = product(job_.boxes) / job_.ranks + 1;
    const std::int64_t ghosts =
        product(job_.box_size + job_.nghost + job_.nghost) - product(job_.box_size);
    const std::int64_t plan_bytes = own_boxes * (20'000 + ghosts);
    return {.device_bytes = plan_bytes, .host_bytes = 200 * product(job_.boxes) + 2 * plan_bytes};
  }

  [[nodiscard]] std::optional<std::string> skip_reason(
      const Variant& /*variant*/, const TransportSupport& /*support*/) const override {
    return one_device_skip_reason(ranks_);
  }

  std::unique_ptr<Trial> set_up(const Variant& variant, const Ranks& /*ranks*/) override {
    return std::make_unique<PlanningTrial>(
        job_, variant.name == "plan_fill" ? HaloMethod::fill : HaloMethod::sum_gather);
  }

 private:
  PlannedJob job_;
  int ranks_;
};

const bool is_registered = register_suite(
    {.kind = "planning",
     .help = "one rank's halo plan in a job of any size, without its messages",
     .parameters =
         {{"box_count",
           Type::integers_xyz,
           16,
           "Boxes in the periodic domain",
           1,
           4096,
           {},
           {},
           true},
          {"box_size", Type::integers_xyz, 64, "Cells in a box", 8, 1024},
          {"nghost", Type::integers_xyz, 3, "Ghost width", 0, 8},
          {"planned_ranks", Type::integer, 64, "Ranks to plan for", 1, max_ranks, {}, {}, true}},
     .variants = {{"plan_fill", Origin::ours, "fill", "The plan of a fill"},
                  {"plan_sum", Origin::ours, "sum", "The plan of our sum"}},
     .make_workload =
         [](const Json& parameters, int ranks, InputFiles& /*files*/) {
           return std::make_unique<PlanningWorkload>(parameters, ranks);
         },
     .columns = {{"Boxes", "boxes", Unit::count},
                 {"Own boxes", "own_boxes", Unit::count},
                 {"Peers", "peers", Unit::count},
                 {"Plan", "plan_bytes", Unit::bytes},
                 {"Peak resident", "peak_resident_bytes", Unit::bytes}},
     .how_to_shrink = "lower box_count, or raise planned_ranks"});

}  // namespace
}  // namespace halobench::bench
