#include "run/run.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "core/launch_environment.hpp"
#include "report/report.hpp"
#include "run/context.hpp"
#include "run/job_plan.hpp"
#include "run/machine_kernels.hpp"
#include "run/memory.hpp"
#include "run/progress.hpp"
#include "run/recorder.hpp"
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

/// An error here may be one rank's alone, while the others wait for it. So it does not unwind:
/// it ends the whole job, through the terminate handler.
// NOLINTNEXTLINE(bugprone-exception-escape)
std::vector<Record> run_case(const Case& one, Workload& workload, const Session& session,
                             const RunSetting& setting) noexcept {
  TimingOptions timing{.calls = workload.find<std::int64_t>("calls"),
                       .max_seconds = workload.get<double>("max_seconds"),
                       .batch = workload.get<std::int64_t>("batch"),
                       .progress = [&](double share) { setting.progress.advance(share); }};
  if (is_cold(one)) timing.cache_eviction = make_cache_eviction(eviction_bytes(session));
  return record_case(one, workload, timing, setting);
}

/// Ranks that share cores keep each other waiting, and have a warning of their own.
void warn_if_busy(const Timer& timer, Machine& machine) {
  constexpr double busy_share = 0.1;
  auto& warnings = machine.warnings;
  std::erase(warnings, busy_warning);
  if (timer.contention().is_above(busy_share) && std::ranges::count(warnings, crowded_warning) == 0)
    warnings.emplace_back(busy_warning);
}

}  // namespace

Run run_cases(const RunOptions& options, const MpiJob& job, const GpuChoice& gpu) {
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
  require_known_columns({&result, 1}, options.columns);
  std::optional<FileLock> lock;
  world.agree_on([&] {
    if (world.is_root() && options.out) lock.emplace(*options.out);
  });
  if (options.resume && options.out) resume(*options.out, plan, world, result, cases);

  const MemoryBudget memory(world, job.node(), session.placement().gpu, machine.threads);
  std::size_t steps = 0;
  for (const Case& one : cases) {
    plan.with_workload(one,
                       [&](Workload& workload) { require_room(one, workload, session, memory); });
    steps += one.variants.size();
  }

  std::optional<ResultWriter> writer;
  world.agree_on([&] {
    if (world.is_root()) writer.emplace(options, plan, result);
  });

  Timer timer(world);
  if (plan.is_timed()) measure_machine(session, memory, timer, machine);
  const bool was_busy_before = std::ranges::count(machine.warnings, busy_warning) > 0;
  const auto save = [&](std::span<const Record> provisional) {
    if (!was_busy_before) warn_if_busy(timer, machine);
    if (writer) writer->save(result, provisional);
  };
  Trace trace(world);
  {
    Progress progress(world.is_root(), steps);
    const RunSetting setting{
        .world = world,
        .support = session.transport_support(),
        .timer = timer,
        .progress = progress,
        .copy_bandwidth = machine.copy_bytes_per_second,
        .largest_copy = -world.most(-std::min(bytes_past_cache(session), memory.fair_share() / 8)),
        .profiles = options.is_profiled(),
        .trace = options.trace ? &trace : nullptr,
        .save = save};
    for (const Case& one : cases) {
      plan.with_workload(one, [&](Workload& workload) {
        std::ranges::move(run_case(one, workload, session, setting),
                          std::back_inserter(result.records));
      });
      result.is_complete = &one == &cases.back();
      save({});
    }
  }
  if (cases.empty()) save({});
  if (options.trace) {
    const std::string text = trace.text();
    if (writer) writer->save_trace(text);
  }
  const bool is_saved = !writer || writer->is_saved();
  if (writer && is_saved) fmt::print(stderr, "Saved {}\n", writer->path().string());
  return {std::move(result), is_saved};
}

}  // namespace halobench::bench
