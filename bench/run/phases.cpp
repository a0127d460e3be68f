#include "run/phases.hpp"

#include <algorithm>
#include <chrono>
#include <map>

#include "core/statistics.hpp"

namespace halobench::bench {

Values time_phases(const Trial& trial, std::int64_t calls, const Ranks& ranks) {
  using Clock = std::chrono::steady_clock;
  Values medians;
  if (!trial.phased_call) return medians;

  std::vector<std::pair<const char*, Clock::time_point>> ends;
  const PhaseObserver observer = [&](const char* phase) {
    trial.work.fence();
    ends.emplace_back(phase, Clock::now());
  };
  std::map<std::string, std::vector<double>> samples;
  for (calls = std::min(calls, trial.work.reset()); calls > 0; --calls) {
    ends.clear();
    trial.work.fence();
    ranks.barrier();
    auto start = Clock::now();
    trial.phased_call(observer);
    for (const auto& [phase, end] : ends) {
      samples[phase].push_back(ranks.max(std::chrono::duration<double>(end - start).count()));
      start = end;
    }
  }
  for (const auto& [phase, seconds] : samples)
    medians.set(phase + "_seconds", summarize(seconds).median);
  return medians;
}

}  // namespace halobench::bench
