#include <algorithm>
#include <numeric>
#include <vector>

#include "halobench/binning/binner.hpp"
#include "suites/agents/rules.hpp"
#include "suites/mirror.hpp"

namespace halobench::bench {
namespace {

int key_of(const Population& all, BinKey key, int agent) {
  if (key == BinKey::random) return static_cast<int>(hash_of(agent, 7) % all.communities);
  return key == BinKey::home ? agents::home_of(all, agent) : agents::work_of(all, agent);
}

class BinningBench final : public AgentBench {
 public:
  BinningBench(const Population& all, BinKey key)
      : all_(all), order_(all.agents), starts_(all.communities + 1) {
    keys_ = fill_on_host<int>("halobench::bench::keys", all.agents, [&](int* keys) {
      for_each_on_host(all.agents, [&](int agent) { keys[agent] = key_of(all, key, agent); });
      for (int agent = 0; agent < all.agents; ++agent) ++starts_[keys[agent] + 1];
      std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
      std::vector<int> next = starts_;
      for (int agent = 0; agent < all.agents; ++agent) order_[next[keys[agent]]++] = agent;
    });
  }

  std::unique_ptr<AgentMethod> make_method(int method) override {
    return std::make_unique<Method>(*this, static_cast<BinningMethod>(method));
  }

 private:
  struct Method final : AgentMethod {
    Method(const BinningBench& shared, BinningMethod method) : bench(shared), binner(method) {}

    void run() override {
      bins = binner.run(space, bench.keys_.data(), bench.all_.agents, bench.all_.communities);
      space.fence("halobench::bench::binning");
    }

    AgentOutcome run_and_inspect() override {
      const auto order = [&] {
        return DeviceArray<int>(const_cast<int*>(bins.order), bench.order_.size());
      };
      if (bins.starts != nullptr) Kokkos::deep_copy(space, order(), -1);
      run();
      return bench.inspect(
          on_host(order()).data(),
          on_host(DeviceArray<const int>(bins.starts, bench.starts_.size())).data());
    }

    const BinningBench& bench;
    ExecutionSpace space;
    Binner binner;
    Bins bins;
  };

  [[nodiscard]] AgentOutcome inspect(const int* order, const int* starts) const {
    AgentOutcome outcome;
    if (!std::equal(starts_.begin(), starts_.end(), starts))
      outcome.fault = "its bins have the wrong sizes";
    for (int bin = 0; bin < all_.communities; ++bin) {
      const int size = starts_[bin + 1] - starts_[bin];
      if (size == 0) continue;
      const int pick = starts_[bin] + static_cast<int>(hash_of(bin, 6) % size);
      if (order[pick] != order_[pick]) ++outcome.picks_that_differ;
      std::uint64_t strangers = 0;  // zero if the bin has the same agents, in any order
      for (int at = starts_[bin]; at < starts_[bin + 1]; ++at) {
        outcome.digest += hash_of(at, order[at]);
        if (order[at] == order_[at]) continue;
        ++outcome.agents_that_differ;
        strangers += hash_of(order[at]) - hash_of(order_[at]);
      }
      if (strangers != 0) outcome.fault = "bin " + std::to_string(bin) + " has the wrong agents";
    }
    return outcome;
  }

  Population all_;
  DeviceArray<int> keys_;
  std::vector<int> order_;
  std::vector<int> starts_;
};

}  // namespace

std::unique_ptr<AgentBench> make_binning_bench(const Population& population, BinKey key) {
  return std::make_unique<BinningBench>(population, key);
}

}  // namespace halobench::bench
