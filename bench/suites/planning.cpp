// The kind `planning`: one rank's halo plan in a periodic domain of equal boxes, for a job whose
// other ranks need not exist.
#include "core/hash.hpp"
#include "core/process_memory.hpp"
#include "core/suite.hpp"
#include "halobench/halo/detail/bindings.hpp"
#include "halobench/input_error.hpp"

namespace halobench::bench {
namespace {

std::int64_t product(const Index3& sides) {
  return std::int64_t{sides[0]} * sides[1] * sides[2];
}

struct Job {
  explicit Job(const Workload& workload)
      : boxes(workload.get<Index3>("box_count")),
        box_size(workload.get<Index3>("box_size")),
        nghost(workload.get<Index3>("nghost")),
        ranks(workload.get<int>("planned_ranks")) {
    if (product(boxes) > max_boxes || product(boxes) > 65'536L * ranks) {
      throw InputError("box_count: use up to " + std::to_string(max_boxes) +
                       " boxes in all, and 65536 a rank");
    }
  }

  [[nodiscard]] std::int64_t ghosts_per_box() const {
    return product(box_size + nghost + nghost) - product(box_size);
  }

  Index3 boxes;
  Index3 box_size;
  Index3 nghost;
  int ranks;
};

/// Does everything from splitting the domain to uploading the passes, for the middle box's rank.
/// Among equal boxes, each takes as many values as it has ghosts, and a rank sends what it
/// receives.
Verdict plan(const Job& job, HaloMethod method) {
  Index3 n_cell{};
  for (int axis = 0; axis < 3; ++axis) n_cell[axis] = job.boxes[axis] * job.box_size[axis];
  const auto layout =
      std::make_shared<const Layout>(Domain{n_cell}, split_domain(n_cell, job.box_size), job.ranks);
  const int rank = layout->rank_of(static_cast<int>(layout->boxes().size() / 2));
  const FieldShape shape(layout, rank, {job.nghost});
  const detail::Group group{{shape, job.nghost, {}}};
  const detail::Routes routes = detail::find_routes(group, {method});
  const detail::Launches launches(ExecutionSpace(), group, {method}, routes, {});
  const detail::BoundLaunches bound = launches.bind(ExecutionSpace(), detail::whole_fields(group));

  Verdict verdict{.figures = {{"boxes", product(job.boxes)},
                              {"own_boxes", shape.local_boxes().size()},
                              {"peers", routes.messages.sends.size()},
                              {"plan_bytes", launches.device_bytes() + bound.device_bytes()}}};
  std::int64_t unfilled = std::ssize(shape.local_boxes()) * job.ghosts_per_box();
  std::int64_t surplus = 0;
  for (const auto& transfer : routes.fields.front().incoming) unfilled -= transfer.region.volume();
  for (const auto& message : routes.messages.receives) surplus += message.size;
  for (const auto& message : routes.messages.sends) {
    surplus -= message.size;
    verdict.digest += hash_of(message.peer, message.size / shape.value_bytes());
  }
  if (unfilled != 0 || surplus != 0)
    verdict.fault = "the plan does not move one value for each ghost";
  return verdict;
}

Trial set_up(Workload& workload, const Variant& variant, const Ranks& /*ranks*/) {
  const Job job(workload);
  const HaloMethod method = variant.family == "fill" ? HaloMethod::fill : HaloMethod::sum_gather;
  const auto check = [=] {
    release_freed_memory();
    reset_peak_resident_bytes();
    Verdict verdict = plan(job, method);
    verdict.figures.set("peak_resident_bytes", peak_resident_bytes());
    return verdict;
  };
  return {.work = {[=] { plan(job, method); }, no_fence}, .check = check};
}

Footprint footprint(Workload& workload, const Variants& /*variants*/, int /*rank*/) {
  const Job job(workload);
  const std::int64_t plan_bytes =
      (product(job.boxes) / job.ranks + 1) * (20'000 + job.ghosts_per_box());
  return {.device_bytes = plan_bytes, .host_bytes = 200 * product(job.boxes) + 2 * plan_bytes};
}

const bool is_registered = register_suite(
    {.kind = "planning",
     .help = "one rank's halo plan in a job of any size, without its messages",
     .parameters = {Parameter{"box_count", Type::integers_xyz, 16, "Boxes in the periodic domain",
                              1, 4096}
                        .naming(),
                    {"box_size", Type::integers_xyz, 64, "Cells in a box", 8, 1024},
                    {"nghost", Type::integers_xyz, 3, "Ghost width", 0, 8},
                    Parameter{"planned_ranks", Type::integer, 64, "Ranks to plan for", 1, max_ranks}
                        .naming()},
     .variants = {{.name = "plan_fill", .help = "The plan of a fill", .family = "fill"},
                  {.name = "plan_sum", .help = "The plan of our sum", .family = "sum"}},
     .set_up = set_up,
     .least_bytes = [](Workload& workload) { return footprint(workload, {}, 0).device_bytes; },
     .footprint = footprint,
     .is_for_one_rank = true,
     .columns = {{"Boxes", "boxes", Unit::count},
                 {"Own boxes", "own_boxes", Unit::count},
                 {"Peers", "peers", Unit::count},
                 {"Plan", "plan_bytes", Unit::bytes},
                 {"Peak resident", "peak_resident_bytes", Unit::bytes}},
     .how_to_shrink = "lower box_count, or raise planned_ranks"});

}  // namespace
}  // namespace halobench::bench
