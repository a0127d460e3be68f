#include "run/record.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <set>

#include "core/statistics.hpp"
#include "core/units.hpp"
#include "profile/trial_profile.hpp"
#include "run/context.hpp"
#include "run/timing.hpp"

namespace halobench::bench {
namespace {

constexpr double noisy_spread = 0.05;

void fail(Record& record, const std::string& reason) {
  record.status = Status::failed;
  record.reason = reason;
}

/// The verdict of all ranks, over the trial's repeats. Collective.
Verdict check(const Trial& trial, const Variant& variant, bool is_once, const Ranks& ranks) {
  Verdict verdict;
  std::set<std::uint64_t> digests;
  for (int left = is_once ? 1 : trial.repeats.value_or(1); left > 0 && verdict.fault.empty();
       --left) {
    verdict = trial.check();
    verdict.digest = ranks.sum(verdict.digest);
    verdict.fault = ranks.first(verdict.fault);
    digests.insert(verdict.digest);
  }
  if (ranks.any(verdict.useful_bytes.has_value()))
    verdict.useful_bytes = ranks.sum(verdict.useful_bytes.value_or(0));
  if (trial.repeats) verdict.figures.set("distinct_results", digests.size());
  if (verdict.fault.empty() && variant.is_reproducible && digests.size() > 1)
    verdict.fault = fmt::format("its repeats gave {} different results", digests.size());
  return verdict;
}

void record_verdict(const Verdict& verdict, Record& record) {
  record.digest = format_digest(verdict.digest);
  record.figures = verdict.figures;
  record.notes = verdict.notes;
  record.peer = verdict.peer;
  std::string fault = verdict.fault;
  if (fault.empty() && !record.expected_digest.empty() && record.digest != record.expected_digest) {
    fault = fmt::format("its digest is {}, but the config expects {}", record.digest,
                        record.expected_digest);
  }
  if (!fault.empty() && !record.is_peer()) {
    fail(record, fault);
  } else {
    record.finding = fault.empty() ? verdict.finding : fault;
  }
}

void add_bandwidth(double useful_bytes, double copy_bandwidth, Measurement& timed) {
  const double bandwidth = useful_bytes / timed.per_call.median;
  timed.useful_bytes = useful_bytes;
  timed.bytes_per_second = bandwidth;
  timed.share_of_copy = bandwidth / copy_bandwidth;
}

/// How many more calls, for phases or a profile, fit in half the sampling time.
std::int64_t spare_calls(const Record& record, const TimingOptions& options) {
  if (!record.calls) return 1;
  const double affordable = std::clamp(options.max_seconds / 2 / record.median(), 3.0, 100.0);
  return std::min(*record.calls, static_cast<std::int64_t>(affordable));
}

Times describe_samples(const std::vector<double>& samples) {
  const Summary summary = summarize(samples);
  Times times{summary.median,
              summary.spread(),
              std::reduce(samples.begin(), samples.end()) / static_cast<double>(samples.size()),
              summary.min,
              summary.lower_quartile,
              summary.upper_quartile,
              summary.max,
              std::ssize(samples)};
  constexpr std::size_t max_kept = 200;
  const std::size_t kept = std::min(samples.size(), max_kept);
  for (std::size_t at = 0; at < kept; ++at)
    times.samples.push_back(samples[at * samples.size() / kept]);
  return times;
}

}  // namespace

KindInfo describe_kind(const Suite& suite) {
  KindInfo kind{.columns = suite.columns, .work_figures = suite.work_figures};
  for (const Parameter& parameter : suite.parameters) {
    if (parameter.affects == Affects::sampling) {
      kind.sampling_parameters.push_back(parameter.name);
    } else if (!parameter.default_value.is_null()) {
      kind.defaults[parameter.name] = default_of(parameter);
    }
  }
  for (const Variant& variant : suite.variants) {
    if (variant.is_reproducible && variant.origin != Origin::peer)
      kind.reproducible_variants.push_back(variant.name);
  }
  return kind;
}

CaseId identify(const Case& one) {
  return {one.suite->kind, one.name, one.parameters, one.number, one.ranks, one.series};
}

Record start_record(const Case& one, const Variant& variant) {
  Record record{identify(one), variant.name, variant.origin, variant.family};
  const auto digest = one.expected.digests.find(variant.family);
  if (variant.is_reproducible && digest != one.expected.digests.end())
    record.expected_digest = digest->second;
  for (const Target& target : one.expected.targets) {
    if (target.variant == variant.name) record.targets.push_back(target);
  }
  return record;
}

Record skipped_record(const Case& one, const Variant& variant, const std::string& reason) {
  Record record = start_record(one, variant);
  record.status = Status::skipped;
  record.reason = reason;
  return record;
}

Record Recorder::record(const Case& one, const Variant& variant, Workload& workload,
                        const TimingOptions& timing) {
  if (const auto reason = one.suite->skip_reason(workload, variant, support_))
    return skipped_record(one, variant, *reason);
  Record record = start_record(one, variant);
  try {
    run_variant(one, variant, workload, timing, record);
  } catch (const PeerError& error) {
    return skipped_record(one, variant, world_.first(error.what()));
  } catch (const std::exception& error) {
    if (variant.origin != Origin::peer || world_.size() > 1) throw;
    return skipped_record(one, variant, std::string("the peer failed: ") + error.what());
  }
  return record;
}

void Recorder::run_variant(const Case& one, const Variant& variant, Workload& workload,
                           const TimingOptions& timing, Record& record) {
  const auto set_up = [&] { return one.suite->set_up(workload, variant, world_); };
  {
    const Trial trial = set_up();
    const Verdict verdict = check(trial, variant, workload.is_once, world_);
    record_verdict(verdict, record);
    if (record.status == Status::ok && options_.copy_bandwidth) {
      time(one.id(variant), trial, timing, record);
      if (record.timed && verdict.useful_bytes)
        add_bandwidth(*verdict.useful_bytes, *options_.copy_bandwidth, *record.timed);
    }
  }
  if (options_.profiles && record.status == Status::ok) {
    record.profile =
        profile_trial(one.id(variant), set_up, spare_calls(record, timing), world_, options_.trace);
  }
}

void Recorder::time(const std::string& id, const Trial& trial, TimingOptions options,
                    Record& record) {
  options.time_limit = trial.time_limit;
  Timing timing;
  const Gauges gauges =
      between_gauges(world_, [&] { timing = timer_.measure(id, trial.work, options); });
  // A peer that was found wrong is timed all the same.
  const bool is_sound =
      trial.is_data_sound ? trial.is_data_sound() : record.is_peer() || trial.check().fault.empty();
  if (world_.any(!is_sound)) {
    fail(record, "its data did not stay finite and non-zero, or right");
    return;
  }
  const Times times = describe_samples(timing.seconds_per_call);
  record.calls = timing.calls;
  record.timed = {.per_call = times,
                  .total_seconds = timing.total_seconds,
                  .is_noisy = times.spread > noisy_spread,
                  .was_cut_short = timing.was_cut_short,
                  .gauges = gauges};
  if (trial.figures) record.figures.update(trial.figures());
  record.figures.update(time_phases(trial, spare_calls(record, options), world_));
  options.progress = nullptr;
  for (const auto& [name, work] : trial.parts) {
    const Timing part = timer_.measure(fmt::format("{}/{}", id, name), work, options);
    record.figures.set(name + "_seconds", summarize(part.seconds_per_call).median);
  }
}

}  // namespace halobench::bench
