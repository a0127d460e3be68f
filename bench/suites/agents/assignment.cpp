// The kind `assignment`: giving teachers to schools, in a loop whose order matters.
#include <algorithm>
#include <vector>

#include "halobench/memory/pool.hpp"
#include "suites/agents/population.hpp"
#include "suites/managed.hpp"
#include "suites/mirror.hpp"

namespace halobench::bench {
namespace {

using agents::schools;

constexpr AgentBytes bytes_per_agent{.useful = 16, .device = 45, .host = 9};

/// The inputs on the host, and the serial loop's result, which all variants share.
class AssignmentCase {
 public:
  explicit AssignmentCase(const Workload& workload)
      : all_(read_population(workload)),
        inputs_(2 * agent_count() + std::int64_t{all_.communities} * schools),
        school_(all_.agents) {
    const int max_quota = workload.get<int>("max_quota");
    for_each_on_host(all_.agents, [&](int agent) {
      inputs_[agent] = agents::is_eligible(agent) ? 1 : 0;
      inputs_[agent_count() + agent] = agents::work_of(all_, agent);
    });
    for_each_on_host(std::int64_t{all_.communities} * schools, [&](int at) {
      inputs_[2 * agent_count() + at] =
          std::min(agents::quota_of(at / schools, at % schools), max_quota);
    });
    assign_serially();
  }

  [[nodiscard]] const std::vector<int>& inputs() const { return inputs_; }
  [[nodiscard]] std::int64_t agent_count() const { return all_.agents; }

  [[nodiscard]] Roster roster_in(const int* inputs, int* outputs) const {
    return {all_,
            inputs,
            inputs + agent_count(),
            inputs + 2 * agent_count(),
            outputs,
            outputs + agent_count()};
  }

  [[nodiscard]] AgentOutcome inspect(const Roster& result) const {
    AgentOutcome outcome;
    std::vector<int> room = quotas();
    std::int64_t teachers = 0;
    for (int agent = 0; agent < all_.agents; ++agent) {
      const int school = result.school[agent];
      outcome.digest += hash_of(agent, school, result.workgroup[agent]);
      if (school != school_[agent]) ++outcome.agents_that_differ;
      if (!is_possible(agent, school, result.workgroup[agent])) {
        if (outcome.fault.empty())
          outcome.fault = "agent " + std::to_string(agent) + " has an impossible post";
      } else if (school != 0) {
        ++teachers;
        if (--room[first_quota_of(agent) + school - 1] < 0) ++outcome.quota_excess;
      }
    }
    if (outcome.fault.empty() && teachers < teachers_) outcome.fault = "it left places empty";
    return outcome;
  }

 private:
  [[nodiscard]] std::vector<int> quotas() const {
    return {inputs_.begin() + 2 * agent_count(), inputs_.end()};
  }
  [[nodiscard]] int first_quota_of(int agent) const {
    return inputs_[agent_count() + agent] * schools;
  }
  [[nodiscard]] bool is_candidate(int agent) const {
    return inputs_[agent] != 0 && hash_of(agent, 3) % 2 == 0;
  }

  /// The definition, with none of the variants' code.
  void assign_serially() {
    std::vector<int> room = quotas();
    std::vector<int> open;
    for (int agent = 0; agent < all_.agents; ++agent) {
      if (!is_candidate(agent)) continue;
      open.clear();
      for (int school = 0; school < schools; ++school) {
        if (room[first_quota_of(agent) + school] > 0) open.push_back(school);
      }
      if (open.empty()) continue;
      const int school = open[hash_of(agent, 4) % open.size()];
      --room[first_quota_of(agent) + school];
      school_[agent] = static_cast<std::uint8_t>(school + 1);
      ++teachers_;
    }
  }

  [[nodiscard]] bool is_possible(int agent, int school, int workgroup) const {
    if (school != 0)
      return is_candidate(agent) && school > 0 && school <= schools && workgroup == school;
    return workgroup == static_cast<int>(inputs_[agent] * (6 + hash_of(agent, 5) % 58));
  }

  Population all_;
  std::vector<int> inputs_;  ///< whether each agent is eligible; where each works; the quotas
  std::vector<std::uint8_t> school_;
  std::int64_t teachers_ = 0;
};

struct AssignmentRun {
  AssignmentRun(const AssignmentCase& shared, AssignmentMethod method, bool oversubscribes)
      : given(shared),
        heap(space, oversubscribes ? Heap::unlimited : Heap::free_device_bytes()),
        pool(heap, method == AssignmentMethod::managed_serial ? Place::managed : Place::device,
             false),
        inputs(pool.take(std::ssize(given.inputs()) * std::int64_t{sizeof(int)})),
        outputs(pool.take(2 * given.agent_count() * std::int64_t{sizeof(int)})),
        roster(given.roster_in(reinterpret_cast<int*>(inputs.data()),
                               reinterpret_cast<int*>(outputs.data()))),
        assigner(make_assigner(method)) {
    heap.copy(Side::device, inputs.data(), Side::host,
              reinterpret_cast<const std::byte*>(given.inputs().data()), inputs.bytes());
  }

  void run() const {
    assigner->run(space, roster);
    space.fence("halobench::bench::assignment");
  }

  [[nodiscard]] AgentOutcome run_and_inspect() const {
    const DeviceArray<int> both(roster.school, 2 * given.agent_count());
    Kokkos::deep_copy(space, both, -1);
    run();
    const auto copied = on_host(both);
    return given.inspect(given.roster_in(given.inputs().data(), copied.data()));
  }

  const AssignmentCase& given;
  ExecutionSpace space;
  Heap heap;
  Pool pool;
  Pool::Block inputs;
  Pool::Block outputs;
  Roster roster;
  std::unique_ptr<Assigner> assigner;
};

bool is_managed(const Variant* variant) {
  return variant->as<AssignmentMethod>() == AssignmentMethod::managed_serial;
}

Trial set_up(Workload& workload, const Variant& variant, const Ranks& /*ranks*/) {
  const auto run = std::make_shared<AssignmentRun>(workload.shared<AssignmentCase>(workload),
                                                   variant.as<AssignmentMethod>(),
                                                   workload.get<bool>("oversubscribe"));
  const auto check = [run, &variant,
                      worst = WorstOutcome(workload, variant, bytes_per_agent)]() mutable {
    Verdict verdict = worst.add(run->run_and_inspect());
    verdict.figures.set("quota_excess", worst.quota_excess);
    if (is_managed(&variant)) verdict.notes = {describe_migration()};
    return verdict;
  };
  return {.work = {[run] { run->run(); }, no_fence},
          .check = check,
          .repeats = workload.get<int>("repeats")};
}

/// Managed memory may be allowed to take none of the device's.
double least_bytes(Workload& workload) {
  read_population(workload);
  return 0;
}

Footprint footprint(Workload& workload, const Variants& variants, int /*rank*/) {
  Footprint needs = agents_footprint(workload, bytes_per_agent);
  if (workload.get<bool>("oversubscribe") && std::ranges::all_of(variants, is_managed))
    needs.host_bytes += std::exchange(needs.device_bytes, 0);
  return needs;
}

SkipReason skip_reason(Workload& /*workload*/, const Variant& variant,
                       const TransportSupport& /*support*/) {
  return managed_memory_skip_reason(is_managed(&variant));
}

const bool is_registered = register_suite(
    {.kind = "assignment",
     .help = "giving teachers to schools, in a loop whose order matters",
     .parameters = with_population(
         {{"max_quota", Type::integer, 7, "Caps each school's places, which are 3 to 7", 0, 7},
          oversubscribe_parameter()}),
     // In the order of AssignmentMethod.
     .variants = {{"managed_serial", "The serial loop on managed memory", Origin::published},
                  {"copy_serial", "The serial loop on copies", Origin::published},
                  {"racy", "A thread for each agent, with plain counters; overfills schools",
                   Origin::published, false},
                  {"ticket", "A thread for each agent, with atomic tickets; who teaches varies",
                   Origin::published, false},
                  {"exact", "Parallel, on device memory, with exactly the serial result"}},
     .set_up = set_up,
     .least_bytes = least_bytes,
     .footprint = footprint,
     .skip_reason = skip_reason,
     .is_for_one_rank = true,
     .columns = {{"Quota excess", "quota_excess", Unit::count},
                 {"Agents that differ", "agents_that_differ", Unit::count},
                 {"Distinct results", "distinct_results", Unit::count}},
     .how_to_shrink = how_to_fit_managed("communities or agents")});

}  // namespace
}  // namespace halobench::bench
