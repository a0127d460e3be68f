// The kind `binning`: grouping agents by community.
#include <algorithm>
#include <numeric>
#include <vector>

#include "halobench/binning/binner.hpp"
#include "suites/agents/population.hpp"
#include "suites/agents/rules.hpp"
#include "suites/mirror.hpp"

namespace halobench::bench {
namespace {

enum class BinKey : std::uint8_t { home, work, random };

const Parameter key_parameter =
    choice("key", "The community that an agent is binned by", {"home", "work", "random"});

constexpr AgentBytes bytes_per_agent{.useful = 8, .device = 29, .host = 4};

int key_of(const Population& all, BinKey key, int agent) {
  if (key == BinKey::random) return static_cast<int>(hash_of(agent, 7) % all.communities);
  return key == BinKey::home ? agents::home_of(all, agent) : agents::work_of(all, agent);
}

/// The keys, and the bins of a serial counting sort, which all variants share.
struct BinningCase {
  explicit BinningCase(const Workload& workload)
      : all(read_population(workload)), order(all.agents), starts(all.communities + 1) {
    const auto key = workload.chosen<BinKey>(key_parameter);
    keys = fill_on_host<int>("halobench::bench::keys", all.agents, [&](int* values) {
      for_each_on_host(all.agents, [&](int agent) { values[agent] = key_of(all, key, agent); });
      for (int agent = 0; agent < all.agents; ++agent) ++starts[values[agent] + 1];
      std::partial_sum(starts.begin(), starts.end(), starts.begin());
      std::vector<int> next = starts;
      for (int agent = 0; agent < all.agents; ++agent) order[next[values[agent]]++] = agent;
    });
  }

  [[nodiscard]] AgentOutcome inspect(const int* found_order, const int* found_starts) const {
    AgentOutcome outcome;
    if (!std::equal(starts.begin(), starts.end(), found_starts))
      outcome.fault = "its bins have the wrong sizes";
    for (int bin = 0; bin < all.communities; ++bin) {
      const int size = starts[bin + 1] - starts[bin];
      if (size == 0) continue;
      const int pick = starts[bin] + static_cast<int>(hash_of(bin, 6) % size);
      if (found_order[pick] != order[pick]) ++outcome.picks_that_differ;
      std::uint64_t difference = 0;  // zero if the bin has the same agents, in any order
      for (int at = starts[bin]; at < starts[bin + 1]; ++at) {
        outcome.digest += hash_of(at, found_order[at]);
        if (found_order[at] == order[at]) continue;
        ++outcome.agents_that_differ;
        difference += hash_of(found_order[at]) - hash_of(order[at]);
      }
      if (difference != 0) outcome.fault = "bin " + std::to_string(bin) + " has the wrong agents";
    }
    return outcome;
  }

  Population all;
  DeviceArray<int> keys;
  std::vector<int> order;
  std::vector<int> starts;
};

struct BinningRun {
  BinningRun(const BinningCase& shared, BinningMethod method) : given(shared), binner(method) {}

  void run() {
    bins = binner.run(space, given.keys.data(), given.all.agents, given.all.communities);
    space.fence("halobench::bench::binning");
  }

  AgentOutcome run_and_inspect() {
    const auto order = [&] {
      return DeviceArray<int>(const_cast<int*>(bins.order), given.order.size());
    };
    if (bins.starts != nullptr) Kokkos::deep_copy(space, order(), -1);
    run();
    return given.inspect(on_host(order()).data(),
                         on_host(DeviceArray<const int>(bins.starts, given.starts.size())).data());
  }

  const BinningCase& given;
  ExecutionSpace space;
  Binner binner;
  Bins bins;
};

Trial set_up(Workload& workload, const Variant& variant, const Ranks& /*ranks*/) {
  const auto run = std::make_shared<BinningRun>(workload.shared<BinningCase>(workload),
                                                variant.as<BinningMethod>());
  const auto check = [run, worst = WorstOutcome(workload, variant, bytes_per_agent)]() mutable {
    Verdict verdict = worst.add(run->run_and_inspect());
    verdict.figures.set("picks_that_differ", worst.picks_that_differ);
    return verdict;
  };
  return {.work = {[run] { run->run(); }, no_fence},
          .check = check,
          .repeats = workload.get<int>("repeats")};
}

Footprint footprint(Workload& workload, const Variants& /*variants*/, int /*rank*/) {
  return agents_footprint(workload, bytes_per_agent);
}

const bool is_registered = register_suite(
    {.kind = "binning",
     .help = "grouping agents by community",
     .parameters = with_population({key_parameter}),
     // In the order of BinningMethod.
     .variants = {{"serial", "A counting sort on the host, with copies", Origin::published},
                  {"ticket", "Atomic tickets, a scan and a scatter; the order in a bin varies",
                   Origin::published, false},
                  {"stable", "Parallel, in exactly the serial order"}},
     .set_up = set_up,
     .least_bytes = [](Workload& workload) { return footprint(workload, {}, 0).device_bytes; },
     .footprint = footprint,
     .is_for_one_rank = true,
     .columns = {{"Agents that differ", "agents_that_differ", Unit::count},
                 {"Picks that differ", "picks_that_differ", Unit::count},
                 {"Distinct results", "distinct_results", Unit::count}},
     .how_to_shrink = "lower communities or agents"});

}  // namespace
}  // namespace halobench::bench
