#include "run/run.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "report/report.hpp"
#include "run/context.hpp"
#include "run/job_plan.hpp"
#include "run/machine_kernels.hpp"
#include "run/memory.hpp"
#include "run/progress.hpp"
#include "run/record.hpp"
#include "run/result_writer.hpp"
#include "run/session.hpp"

namespace halobench::bench {
namespace {

bool is_cold(const Case& one) {
  return one.parameters["cache"] == "cold";
}

std::int64_t eviction_bytes(const Session& session) {
  return 2 * session.cache_bytes();
}

std::vector<Case> cases_for(const JobPlan& plan, const RunOptions& options, int ranks) {
  std::vector<Case> cases;
  std::set<int> rank_counts;
  for (const Case& one : plan.cases()) {
    if (plan.ranks_for(one) == ranks) cases.push_back(one);
    rank_counts.insert(plan.ranks_for(one));
  }
  if (cases.empty()) {
    throw InputError(fmt::format("{}: ranks: no case is meant for {}; use {}, as in: {}",
                                 plan.config_name(), ranks, fmt::join(rank_counts, " or "),
                                 options.command(*rank_counts.begin())));
  }
  return cases;
}

Json describe_cases_not_run(const JobPlan& plan, const RunOptions& options, int ranks) {
  Json cases = Json::array();
  for (const Case& one : plan.cases()) {
    if (plan.ranks_for(one) == ranks) continue;
    Json entry = identify(one, plan.ranks_for(one));
    entry["command"] = options.command(plan.ranks_for(one));
    cases.push_back(std::move(entry));
  }
  return cases;
}

void require_room(const Case& one, Workload& workload, const Session& session,
                  const MemoryBudget& memory) {
  std::vector<const Variant*> runnable = one.variants;
  std::erase_if(runnable, [&](const Variant* variant) { return workload.obstacle(*variant); });
  if (runnable.empty()) return;
  memory.require_in_total(workload.least_bytes(), one.suite->how_to_shrink);
  Footprint needs;
  session.world().agree_on([&] { needs = workload.footprint(runnable, session.world().rank()); });
  if (is_cold(one)) needs.device_bytes += eviction_bytes(session);
  memory.require(needs, one.suite->how_to_shrink);
}

/// An error here may be one rank's alone, while the others wait for it. So it does not unwind:
/// it ends the whole job, through the terminate handler.
// NOLINTNEXTLINE(bugprone-exception-escape)
void run_case(const Case& one, Workload& workload, const Session& session, Recorder& recorder,
              Progress& progress, Json& records) noexcept {
  const Json& parameters = one.parameters;
  const auto eviction = is_cold(one) ? make_cache_eviction(eviction_bytes(session)) : nullptr;
  TimingOptions timing{std::nullopt, parameters["max_seconds"], parameters["batch"], eviction.get(),
                       [&](double share) { progress.advance(share); }};
  if (parameters.contains("calls")) timing.calls = parameters["calls"].get<std::int64_t>();
  for (const Variant* variant : one.variants) {
    progress.begin_step(one.id(*variant));
    records.push_back(recorder.record(one, *variant, workload, timing));
  }
}

}  // namespace

Json run_cases(const RunOptions& options, const MpiJob& job) {
  const Ranks& world = job.world();
  JobPlan plan(options, world);
  const std::vector<Case> cases = cases_for(plan, options, world.size());

  const Session session(job);
  const MemoryBudget memory(world, job.node(), session.placement().gpu);
  std::size_t steps = 0;
  for (const Case& one : cases) {
    plan.with_workload(one,
                       [&](Workload& workload) { require_room(one, workload, session, memory); });
    steps += one.variants.size();
  }

  Json result{{"schema", result_schema},
              {"complete", false},
              {"context", describe_context(session)},
              {"not_run", describe_cases_not_run(plan, options, world.size())},
              {"results", Json::array()}};
  Json& context = result["context"];
  context.update({{"command", options.command(world.size())},
                  {"check_only", options.check},
                  {"overrides", options.set},
                  {"config", plan.config()}});
  std::optional<ResultWriter> writer;
  world.agree_on([&] {
    if (world.is_root()) writer.emplace(options, plan.config_name(), result);
  });

  std::optional<double> copy_bandwidth;
  if (!options.check) {
    context.update(measure_machine(session, memory));
    copy_bandwidth = context["copy_bytes_per_second"].get<double>();
  }
  Timer timer(world);
  Recorder recorder(world, timer, copy_bandwidth);
  {
    Progress progress(world.is_root(), steps);
    for (const Case& one : cases) {
      plan.with_workload(one, [&](Workload& workload) {
        run_case(one, workload, session, recorder, progress, result["results"]);
      });
      result["complete"] = &one == &cases.back();
      if (writer) writer->save(result, timer);
    }
  }
  if (writer) fmt::print(stderr, "Saved {}\n", writer->path().string());
  return result;
}

bool has_failures(const Json& result) {
  return std::ranges::any_of(result["results"],
                             [](const Json& record) { return record["status"] == "failed"; });
}

}  // namespace halobench::bench
