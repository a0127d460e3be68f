#include "run/run.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "core/launch_environment.hpp"
#include "run/context.hpp"
#include "run/job_plan.hpp"
#include "run/machine_kernels.hpp"
#include "run/memory.hpp"
#include "run/progress.hpp"
#include "run/record.hpp"
#include "run/result_writer.hpp"
#include "run/resume.hpp"
#include "run/session.hpp"

namespace halobench::bench {
namespace {

bool is_cold(const Case& one) {
  return one.parameters["cache"] == "cold";
}

std::int64_t eviction_bytes(const Session& session) {
  return 2 * session.cache_bytes();
}

/// Takes the finished cases of `--out` into the root's result, and out of every rank's `cases`.
void resume(const std::string& path, const JobPlan& plan, const Ranks& world, Result& result,
            std::vector<Case>& cases) {
  world.agree_on([&] {
    if (!world.is_root()) return;
    if (auto earlier = read_earlier_result(path, plan, world.size())) {
      carry_over(std::move(*earlier), result);
    }
  });
  const std::set<int> finished = Json::parse(world.broadcast(Json(finished_cases(result)).dump()));
  std::erase_if(cases, [&](const Case& one) { return finished.contains(one.number); });
  result.is_complete = cases.empty();
}

void require_room(const Case& one, Workload& workload, const Session& session,
                  const MemoryBudget& memory) {
  Variants runnable = one.variants;
  std::erase_if(runnable, [&](const Variant* variant) {
    return one.suite->skip_reason(workload, *variant, session.transport_support());
  });
  if (runnable.empty()) return;
  memory.require_in_total(one.suite->least_bytes(workload), one.suite->how_to_shrink);
  Footprint needs;
  session.world().agree_on(
      [&] { needs = one.suite->footprint(workload, runnable, session.world().rank()); });
  if (is_cold(one)) needs.device_bytes += eviction_bytes(session);
  memory.require(needs, one.suite->how_to_shrink);
}

/// The case's records. A peer may crash, so ours are taken first, and given to `save` before each.
/// An error here may be one rank's alone, while the others wait for it. So it does not unwind:
/// it ends the whole job, through the terminate handler.
// NOLINTNEXTLINE(bugprone-exception-escape)
std::vector<Record> run_case(const Case& one, Workload& workload, const Session& session,
                             Recorder& recorder, Progress& progress,
                             const std::function<void(std::span<const Record>)>& save) noexcept {
  const Json& parameters = one.parameters;
  const auto eviction =
      is_cold(one) ? std::optional(make_cache_eviction(eviction_bytes(session))) : std::nullopt;
  TimingOptions timing{std::nullopt, parameters["max_seconds"], parameters["batch"], eviction,
                       [&](double share) { progress.advance(share); }};
  if (parameters.contains("calls")) timing.calls = parameters["calls"].get<std::int64_t>();
  const auto record = [&](const Variant& variant) {
    progress.begin_step(one.id(variant));
    return recorder.record(one, variant, workload, timing);
  };
  std::vector<Record> records;
  std::vector<std::size_t> peers;
  for (const Variant* variant : one.variants) {
    if (variant->origin == Origin::peer &&
        !one.suite->skip_reason(workload, *variant, session.transport_support())) {
      peers.push_back(records.size());
      records.push_back(skipped_record(one, *variant, "the job ended while a peer ran"));
    } else {
      records.push_back(record(*variant));
    }
  }
  for (const std::size_t at : peers) {
    save(records);
    session.world().barrier();
    records[at] = record(*one.variants[at]);
  }
  return records;
}

}  // namespace

Result run_cases(const RunOptions& options, const MpiJob& job, const GpuChoice& gpu) {
  const Ranks& world = job.world();
  if (world.size() == 1 && launched_copies() > 1) {
    throw InputError(
        fmt::format("the launcher started {} copies, but MPI sees each alone; use this MPI's own "
                    "mpirun, or choose srun's --mpi",
                    launched_copies()));
  }
  JobPlan plan(options, world, {world.size()});
  std::vector<Case> cases = plan.cases_for(world.size());

  const Session session(job, gpu, options.kokkos);
  Result result = plan.start_result(world.size());
  Machine& machine = result.context.machine.emplace(describe_machine(session));
  if (options.resume && options.out) resume(*options.out, plan, world, result, cases);

  const MemoryBudget memory(world, job.node(), session.placement().gpu);
  std::size_t steps = 0;
  for (const Case& one : cases) {
    plan.with_workload(one,
                       [&](Workload& workload) { require_room(one, workload, session, memory); });
    steps += one.variants.size();
  }

  std::optional<ResultWriter> writer;
  world.agree_on([&] {
    if (world.is_root()) writer.emplace(options, plan.config_name(), result);
  });

  if (plan.is_timed()) measure_machine(session, memory, machine);
  Timer timer(world);
  Trace trace(world);
  Recorder recorder(
      world, session.transport_support(), timer,
      {machine.copy_bytes_per_second, options.is_profiled(), options.trace ? &trace : nullptr});
  {
    Progress progress(world.is_root(), steps);
    const auto save_so_far = [&](std::span<const Record> records) {
      if (writer) writer->save(result, timer, records);
    };
    for (const Case& one : cases) {
      plan.with_workload(one, [&](Workload& workload) {
        for (Record& record : run_case(one, workload, session, recorder, progress, save_so_far))
          result.records.push_back(std::move(record));
      });
      result.is_complete = &one == &cases.back();
      if (writer) writer->save(result, timer);
    }
  }
  if (options.trace) {
    const std::string text = trace.text();
    if (writer) writer->save_trace(text);
  }
  if (writer) fmt::print(stderr, "Saved {}\n", writer->path().string());
  return result;
}

}  // namespace halobench::bench
