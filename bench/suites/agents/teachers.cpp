#include <array>
#include <vector>

#include "halobench/binning/binner.hpp"
#include "halobench/platform/launch.hpp"
#include "suites/agents/population.hpp"

namespace halobench::bench {
namespace {

using agents::choose_school;
using agents::schools;

std::int64_t quota_count(const Roster& roster) {
  return std::int64_t{roster.all.communities} * schools;
}

KOKKOS_FORCEINLINE_FUNCTION void give_post(const Roster& roster, int agent, int school) {
  roster.school[agent] = school + 1;
  roster.workgroup[agent] = school + 1;
}

/// Takes a place at a school with room, if there is one, and returns that school; else -1.
struct InTurn {
  KOKKOS_FORCEINLINE_FUNCTION static int claim(int agent, const int* quotas, int* taken) {
    const int school = choose_school(agent, [&](int one) { return taken[one] < quotas[one]; });
    if (school >= 0) ++taken[school];
    return school;
  }
};

/// The fault that was published: another thread may take the place between the test and the store.
struct Racing {
  KOKKOS_FORCEINLINE_FUNCTION static int claim(int agent, const int* quotas, int* taken) {
    const int school = choose_school(
        agent, [&](int one) { return Kokkos::atomic_load(&taken[one]) < quotas[one]; });
    if (school >= 0) Kokkos::atomic_store(&taken[school], Kokkos::atomic_load(&taken[school]) + 1);
    return school;
  }
};

/// Keeps the quotas, but the places go to whoever comes first.
struct WithTickets {
  KOKKOS_FORCEINLINE_FUNCTION static int claim(int agent, const int* quotas, int* taken) {
    for (;;) {
      const int school = choose_school(
          agent, [&](int one) { return Kokkos::atomic_load(&taken[one]) < quotas[one]; });
      if (school < 0 || Kokkos::atomic_fetch_add(&taken[school], 1) < quotas[school]) return school;
    }
  }
};

/// The body of ExaEpi's loop.
template <class Claim>
struct AssignAgent {
  Roster roster;
  int* taken;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(int agent) const {
    roster.school[agent] = 0;
    roster.workgroup[agent] = 0;
    if (roster.is_eligible[agent] == 0) return;
    const int first = roster.work[agent] * schools;
    const int school =
        agents::wins_coin(agent) ? Claim::claim(agent, &roster.quotas[first], &taken[first]) : -1;
    if (school >= 0) {
      give_post(roster, agent, school);
    } else {
      roster.workgroup[agent] = agents::ordinary_workgroup(agent);
    }
  }
};

void assign_in_turn(const Roster& roster, std::vector<int>& taken) {
  taken.assign(quota_count(roster), 0);
  const AssignAgent<InTurn> assign{roster, taken.data()};
  for (int agent = 0; agent < assign.roster.all.agents; ++agent) assign(agent);
}

struct ReadAll {
  Roster roster;

  KOKKOS_FUNCTION void operator()(int agent, unsigned& sum) const {
    sum += roster.is_eligible[agent] + roster.work[agent] + roster.school[agent] +
           roster.workgroup[agent];
  }
};

class ManagedSerial final : public Assigner {
 public:
  void run(const ExecutionSpace& space, const Roster& roster) override {
    space.fence("halobench::assignment::before_host");
    assign_in_turn(roster, taken_);
    if (!on_gpu) return;
    // The next kernel pays for the pages' way back. Without it, later calls would move nothing.
    unsigned sum = 0;
    Kokkos::parallel_reduce("halobench::assignment::bring_back", Range(space, 0, roster.all.agents),
                            ReadAll{roster}, sum);
  }

 private:
  std::vector<int> taken_;
};

class CopySerial final : public Assigner {
 public:
  void run(const ExecutionSpace& space, const Roster& roster) override {
    const int count = roster.all.agents;
    const Roster on_host{roster.all,
                         is_eligible_.fetch(space, roster.is_eligible, count),
                         work_.fetch(space, roster.work, count),
                         quotas_.fetch(space, roster.quotas, quota_count(roster)),
                         school_.for_writing(roster.school, count),
                         workgroup_.for_writing(roster.workgroup, count)};
    space.fence("halobench::assignment::fetch");
    assign_in_turn(on_host, taken_);
    school_.send(space, roster.school, count);
    workgroup_.send(space, roster.workgroup, count);
  }

 private:
  HostCopy<int> is_eligible_;
  HostCopy<int> work_;
  HostCopy<int> quotas_;
  HostCopy<int> school_;
  HostCopy<int> workgroup_;
  std::vector<int> taken_;
};

template <class Claim>
class ThreadPerAgent final : public Assigner {
 public:
  void run(const ExecutionSpace& space, const Roster& roster) override {
    Kokkos::parallel_for("halobench::assignment::assign", Range(space, 0, roster.all.agents),
                         AssignAgent<Claim>{roster, taken_.filled(space, quota_count(roster), 0)});
  }

 private:
  Workspace<int> taken_{"halobench::assignment::taken"};
};

/// Gives every agent the result of one who does not teach, and a candidate its community as a key.
struct FindCandidate {
  Roster roster;
  int* keys;

  KOKKOS_FUNCTION void operator()(int agent) const {
    // Masks, as branches on a hash would be mispredicted.
    const int if_eligible = roster.is_eligible[agent] != 0 ? -1 : 0;
    const int if_candidate = if_eligible & -static_cast<int>(agents::wins_coin(agent));
    roster.school[agent] = 0;
    roster.workgroup[agent] = agents::ordinary_workgroup(agent) & if_eligible;
    keys[agent] = roster.work[agent] | ~if_candidate;
  }
};

/// Communities are independent, so each replays the serial loop on its own candidates.
struct ReplayCommunity {
  Roster roster;
  Bins candidates;

  KOKKOS_FUNCTION void operator()(int community) const {
    Kokkos::Array<int, schools> taken{};
    const int first = community * schools;
    for (int at = candidates.starts[community]; at < candidates.starts[community + 1]; ++at) {
      const int agent = candidates.order[at];
      const int school = InTurn::claim(agent, &roster.quotas[first], taken.data());
      if (school < 0) return;
      give_post(roster, agent, school);
    }
  }
};

class Exact final : public Assigner {
 public:
  void run(const ExecutionSpace& space, const Roster& roster) override {
    const auto [communities, count] = roster.all;
    if (!on_gpu && count <= max_serial_agents) {
      assign_in_turn(roster, taken_);
      return;
    }
    int* const keys = keys_.reserve(space, count);
    Kokkos::parallel_for("halobench::assignment::find_candidates", Range(space, 0, count),
                         FindCandidate{roster, keys});
    Kokkos::parallel_for("halobench::assignment::replay", Range(space, 0, communities),
                         ReplayCommunity{roster, binner_.run(space, keys, count, communities)});
  }

 private:
  /// A CPU assigns this many in less time than it takes to sort them.
  static constexpr int max_serial_agents = 16'384;

  std::vector<int> taken_;
  Workspace<int> keys_{"halobench::assignment::keys"};
  Binner binner_;
};

}  // namespace

std::unique_ptr<Assigner> make_assigner(AssignmentMethod method) {
  if (method == AssignmentMethod::managed_serial) return std::make_unique<ManagedSerial>();
  if (method == AssignmentMethod::copy_serial) return std::make_unique<CopySerial>();
  if (method == AssignmentMethod::racy) return std::make_unique<ThreadPerAgent<Racing>>();
  if (method == AssignmentMethod::ticket) return std::make_unique<ThreadPerAgent<WithTickets>>();
  return std::make_unique<Exact>();
}

}  // namespace halobench::bench
