#include <algorithm>
#include <vector>

#include "halobench/memory/pool.hpp"
#include "suites/agents/rules.hpp"
#include "suites/agents/teachers.hpp"
#include "suites/mirror.hpp"

namespace halobench::bench {
namespace {

using agents::schools;

class AssignmentBench final : public AgentBench {
 public:
  AssignmentBench(const Population& all, int max_quota, bool oversubscribes)
      : all_(all),
        oversubscribes_(oversubscribes),
        inputs_(2 * agent_count() + std::int64_t{all.communities} * schools),
        school_(all.agents) {
    for_each_on_host(all.agents, [&](int agent) {
      inputs_[agent] = agents::is_eligible(agent) ? 1 : 0;
      inputs_[agent_count() + agent] = agents::work_of(all, agent);
    });
    for_each_on_host(std::int64_t{all.communities} * schools, [&](int at) {
      inputs_[2 * agent_count() + at] =
          std::min(agents::quota_of(at / schools, at % schools), max_quota);
    });
    assign_serially();
  }

  std::unique_ptr<AgentMethod> make_method(int method) override {
    return std::make_unique<Method>(*this, static_cast<AssignmentMethod>(method));
  }

 private:
  struct Method final : AgentMethod {
    Method(const AssignmentBench& shared, AssignmentMethod method)
        : bench(shared),
          heap(space, bench.oversubscribes_ ? Heap::unlimited : Heap::free_device_bytes()),
          pool(heap, method == AssignmentMethod::managed_serial ? Place::managed : Place::device,
               false),
          inputs(pool.take(std::ssize(bench.inputs_) * std::int64_t{sizeof(int)})),
          outputs(pool.take(2 * bench.agent_count() * std::int64_t{sizeof(int)})),
          roster(bench.roster_in(reinterpret_cast<int*>(inputs.data()),
                                 reinterpret_cast<int*>(outputs.data()))),
          assigner(make_assigner(method)) {
      heap.copy(Side::device, inputs.data(), Side::host,
                reinterpret_cast<const std::byte*>(bench.inputs_.data()), inputs.bytes());
    }

    void run() override {
      assigner->run(space, roster);
      space.fence("halobench::bench::assignment");
    }

    AgentOutcome run_and_inspect() override {
      const DeviceArray<int> both(roster.school, 2 * bench.agent_count());
      Kokkos::deep_copy(space, both, -1);
      run();
      const auto copied = on_host(both);
      return bench.inspect(bench.roster_in(bench.inputs_.data(), copied.data()));
    }

    const AssignmentBench& bench;
    ExecutionSpace space;
    Heap heap;
    Pool pool;
    Pool::Block inputs;
    Pool::Block outputs;
    Roster roster;
    std::unique_ptr<Assigner> assigner;
  };

  [[nodiscard]] std::int64_t agent_count() const { return all_.agents; }

  [[nodiscard]] Roster roster_in(const int* inputs, int* outputs) const {
    return {all_,
            inputs,
            inputs + agent_count(),
            inputs + 2 * agent_count(),
            outputs,
            outputs + agent_count()};
  }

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

  Population all_;
  bool oversubscribes_;
  std::vector<int> inputs_;  ///< whether each agent is eligible; where each works; the quotas
  std::vector<std::uint8_t> school_;
  std::int64_t teachers_ = 0;
};

}  // namespace

std::unique_ptr<AgentBench> make_assignment_bench(const Population& population, int max_quota,
                                                  bool oversubscribes) {
  return std::make_unique<AssignmentBench>(population, max_quota, oversubscribes);
}

}  // namespace halobench::bench
