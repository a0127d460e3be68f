#include "run/timing.hpp"

#include <benchmark/benchmark.h>

#include <algorithm>
#include <chrono>
#include <filesystem>
#include <fstream>
#include <limits>
#include <map>

#include "core/options.hpp"
#include "core/statistics.hpp"

namespace halobench::bench {
namespace {

constexpr std::int64_t min_samples = 10;
constexpr std::int64_t min_slow_samples = 5;
constexpr std::int64_t max_samples = 100'000;
// Shares of max_seconds.
constexpr double pilot_share = 0.05;
constexpr double least_sampling_share = 0.2;

/// Every time that it returns is the slowest rank's, so all ranks take the same decisions.
class Sampler {
 public:
  Sampler(const Ranks& ranks, const Timed& work, const TimingOptions& options)
      : ranks_(ranks), work_(work), options_(options) {}

  /// Seconds for `calls` calls and a fence. If the data would overflow on the way, the clock stops
  /// while it is reloaded.
  double sample(std::int64_t calls) {
    double seconds = 0;
    while (calls > 0) {
      if (calls_left_ < calls) reload();
      if (options_.cache_eviction) call_and_fence(*options_.cache_eviction, 1);
      const std::int64_t now = std::min(calls, calls_left_);
      seconds += time_once(ranks_, [&] { call_and_fence(work_, now); });
      calls -= now;
      calls_left_ -= now;
    }
    return seconds;
  }

  /// Warms up, and chooses the number of calls to time.
  Timing plan() {
    const std::int64_t batch = std::min(options_.batch, options_.calls.value_or(options_.batch));
    const double limit = options_.time_limit.value_or(std::numeric_limits<double>::infinity());
    const double first = sample(batch);
    if (first > limit / min_slow_samples) return {batch, options_.calls != batch};

    std::vector<double> samples;
    const std::int64_t calls = pilot(batch, samples);
    const double allowed =
        static_cast<double>(batch) * std::max(1.0, limit / summarize(samples).median);
    if (static_cast<double>(calls) <= allowed) return {calls};
    return {static_cast<std::int64_t>(allowed), true};
  }

  /// Loads the data and makes one call; and then more, if they fit in `seconds`.
  void warm_up(double seconds, double seconds_per_call) {
    reload();
    const double batch_seconds = seconds_per_call * static_cast<double>(options_.batch);
    for (double left = seconds; left > batch_seconds;)
      left -= time_once(ranks_, [&] { sample(options_.batch); });
  }

 private:
  /// The number of calls that `options` asks for, given the `samples` that it takes.
  std::int64_t pilot(std::int64_t batch, std::vector<double>& samples) {
    double elapsed = 0;  // evictions and reloads included
    while (samples.size() < 3 ||
           (elapsed < pilot_share * options_.max_seconds && std::ssize(samples) < max_samples)) {
      elapsed += time_once(ranks_, [&] { samples.push_back(sample(batch)); });
      if (samples.front() > std::max(options_.max_seconds, options_.slow_seconds)) {
        return options_.calls.value_or(batch * min_slow_samples);
      }
    }
    if (options_.calls) return *options_.calls;

    const double affordable = options_.max_seconds * static_cast<double>(samples.size()) / elapsed;
    const double wanted = static_cast<double>(samples_for_steady_median(summarize(samples)));
    const double count = std::clamp(wanted, least_sampling_share * affordable, affordable);
    return batch * std::clamp(static_cast<std::int64_t>(count), min_samples, max_samples);
  }

  static void call_and_fence(const Timed& work, std::int64_t calls) {
    for (std::int64_t call = 0; call < calls; ++call) work.call();
    work.fence();
  }

  /// One untimed call follows, to warm the cache again.
  void reload() {
    calls_left_ = std::max<std::int64_t>(work_.reset() - 1, 1);
    call_and_fence(work_, 1);
  }

  const Ranks& ranks_;
  const Timed& work_;
  const TimingOptions& options_;
  std::int64_t calls_left_ = 0;
};

class SilentReporter final : public benchmark::BenchmarkReporter {
 public:
  bool ReportContext(const Context& /*context*/) override { return true; }
  void ReportRuns(const std::vector<Run>& /*runs*/) override {}
};

/// The time that this process's threads have waited in Linux's run queues, in all.
double seconds_waited_for_cores() {
  double sum = 0;
  std::error_code ignored;  // without these files, no machine counts as busy
  for (const auto& thread : std::filesystem::directory_iterator("/proc/self/task", ignored)) {
    double running = 0;
    double waiting = 0;
    std::ifstream(thread.path() / "schedstat") >> running >> waiting;
    sum += 1e-9 * waiting;
  }
  return sum;
}

}  // namespace

Timer::Timer(const Ranks& ranks) : ranks_(ranks) {
  // These outrank BENCHMARK_* variables, which could make ranks diverge or all write one file.
  static std::vector<std::string> flags{"halobench",
                                        "--benchmark_out=",
                                        "--benchmark_list_tests=false",
                                        "--benchmark_repetitions=1",
                                        "--benchmark_min_warmup_time=0",
                                        "--benchmark_enable_random_interleaving=false"};
  int count = static_cast<int>(flags.size());
  benchmark::Initialize(&count, as_argv(flags).data());
}

// NOLINTBEGIN(clang-analyzer-cplusplus.NewDeleteLeaks): the library's registry owns a benchmark
void Timer::take_round(const std::string& name, const Timed& work, const TimingOptions& options,
                       Round round, Timing& timing) {
  Sampler sampler(ranks_, work, options);
  if (round.number == 0) {
    timing = sampler.plan();
  } else {
    sampler.warm_up(pilot_share * options.max_seconds / round.of, timing.seconds_per_call.back());
  }
  const std::int64_t batches_left =
      (timing.planned_calls - timing.calls + options.batch - 1) / options.batch;
  const std::int64_t rounds_left = round.of - round.number;

  std::vector<double> samples;
  const auto loop = [&](benchmark::State& state) {
    while (state.KeepRunning()) {
      const std::int64_t calls = std::min(options.batch, timing.planned_calls - timing.calls);
      const double seconds = sampler.sample(calls);
      timing.total_seconds += seconds;
      timing.calls += calls;
      samples.push_back(seconds / static_cast<double>(calls));
      state.SetIterationTime(samples.back());
      if (options.progress) {
        options.progress(static_cast<double>(timing.calls) /
                         static_cast<double>(timing.planned_calls));
      }
    }
  };
  const std::int64_t batches = (batches_left + rounds_left - 1) / rounds_left;
  samples.reserve(batches);
  benchmark::ClearRegisteredBenchmarks();  // here, as the last one may have thrown
  benchmark::RegisterBenchmark(name.c_str(), loop)->UseManualTime()->Iterations(batches);
  SilentReporter reporter;
  const double waited_before = seconds_waited_for_cores();
  const double seconds =
      time_once(ranks_, [&] { benchmark::RunSpecifiedBenchmarks(&reporter, "all"); });
  const double waited =
      std::clamp(ranks_.max(seconds_waited_for_cores() - waited_before), 0.0, seconds);
  for (Contention* sum : {&timing.contention, &contention_}) {
    sum->waited_seconds += waited;
    sum->seconds += seconds;
  }
  timing.round_medians.push_back(summarize(samples).median);
  timing.seconds_per_call.insert(timing.seconds_per_call.end(), samples.begin(), samples.end());
}

Timing Timer::measure(const std::string& name, const Timed& work, const TimingOptions& options) {
  Timing timing;
  take_round(name, work, options, {0, 1}, timing);
  return timing;
}
// NOLINTEND(clang-analyzer-cplusplus.NewDeleteLeaks)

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
