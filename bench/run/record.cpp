#include "run/record.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "core/peer_error.hpp"
#include "core/statistics.hpp"
#include "profile/trial_profile.hpp"
#include "run/gauges.hpp"
#include "run/phases.hpp"

namespace halobench::bench {
namespace {

constexpr double noisy_spread = 0.05;

void fail(Record& record, const std::string& reason) {
  record.status = Status::failed;
  record.reason = reason;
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
      kind.defaults[parameter.name] = normalize(parameter, parameter.default_value, parameter.name);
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
  if (const auto reason = workload.skip_reason(variant, support_))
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
  const auto set_up = [&] { return workload.set_up(variant, world_); };
  check_and_time(one.id(variant), *set_up(), timing, record);
  if (options_.profiles && record.status == Status::ok) {
    record.profile =
        profile_trial(one.id(variant), set_up, spare_calls(record, timing), world_, options_.trace);
  }
}

void Recorder::check_and_time(const std::string& id, Trial& trial, TimingOptions options,
                              Record& record) {
  Verdict verdict = trial.check(options_.may_repeat_check);
  record.digest = verdict.digest;
  if (verdict.fault.empty() && !record.expected_digest.empty() &&
      record.digest != record.expected_digest) {
    verdict.fault = fmt::format("its digest is {}, but the config expects {}", record.digest,
                                record.expected_digest);
  }
  const auto add_figures = [&](const Json& figures) {
    for (const auto& item : figures.items()) {
      if (item.key() == "peer")
        record.peer = item.value();
      else
        record.figures.set(item.key(), to_value(item.value()));
    }
  };
  add_figures(verdict.figures);
  record.notes = verdict.notes;
  if (!verdict.fault.empty() && !record.is_peer()) {
    fail(record, verdict.fault);
    return;
  }
  record.finding = verdict.fault.empty() ? verdict.finding : verdict.fault;
  if (!options_.copy_bandwidth) return;

  options.time_limit = trial.time_limit();
  Timing timing;
  const Gauges gauges =
      between_gauges(world_, [&] { timing = timer_.measure(id, trial, options); });
  if (!trial.is_data_sound()) {
    fail(record, "its data did not stay finite and non-zero, or right");
    return;
  }
  Measurement timed{.per_call = describe_samples(timing.seconds_per_call),
                    .total_seconds = timing.total_seconds,
                    .was_cut_short = timing.was_cut_short,
                    .useful_bytes = verdict.useful_bytes,
                    .gauges = gauges};
  timed.is_noisy = timed.per_call.spread > noisy_spread;
  if (verdict.useful_bytes) {
    const double bandwidth = *verdict.useful_bytes / timed.per_call.median;
    timed.bytes_per_second = bandwidth;
    timed.share_of_copy = bandwidth / *options_.copy_bandwidth;
  }
  record.calls = timing.calls;
  record.timed = std::move(timed);
  add_figures(trial.figures());
  record.figures.update(time_phases(trial, spare_calls(record, options), world_));
  options.progress = nullptr;
  for (const auto& [name, work] : trial.parts()) {
    const Timing part = timer_.measure(fmt::format("{}/{}", id, name), *work, options);
    record.figures.set(name + "_seconds", summarize(part.seconds_per_call).median);
  }
}

}  // namespace halobench::bench
