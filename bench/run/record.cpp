#include "run/record.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/peer_error.hpp"
#include "core/statistics.hpp"
#include "profile/trial_profile.hpp"
#include "run/gauges.hpp"
#include "run/phases.hpp"

namespace halobench::bench {
namespace {

constexpr double noisy_spread = 0.05;

void set_status(Json& record, const char* status, const std::string& reason) {
  record["status"] = status;
  record["reason"] = reason;
}

/// How many more calls, for phases or a profile, fit in half the sampling time.
std::int64_t spare_calls(const Json& record, const TimingOptions& options) {
  if (!record.contains("calls")) return 1;
  const double median = record["seconds_per_call"]["median"];
  const double affordable = std::clamp(options.max_seconds / 2 / median, 3.0, 100.0);
  return std::min(record["calls"].get<std::int64_t>(), static_cast<std::int64_t>(affordable));
}

}  // namespace

Json identify(const Case& one) {
  Json parameters{{"name", one.name}};
  parameters.update(one.parameters);
  Json fields{{"kind", one.suite->kind},
              {"case", std::move(parameters)},
              {"case_number", one.number},
              {"ranks", one.ranks}};
  if (one.series) fields["series"] = *one.series;
  return fields;
}

Json start_record(const Case& one, const Variant& variant) {
  Json record = identify(one);
  record.update({{"variant", variant.name},
                 {"origin", to_string(variant.origin)},
                 {"family", variant.family},
                 {"status", "ok"}});
  const auto digest = one.expected.digests.find(variant.family);
  if (variant.is_reproducible && digest != one.expected.digests.end())
    record["expected_digest"] = digest->second;
  for (const Json& target : one.expected.targets) {
    if (target["variant"] == variant.name) record["targets"].push_back(target);
  }
  return record;
}

Json skipped_record(const Case& one, const Variant& variant, const std::string& reason) {
  Json record = start_record(one, variant);
  set_status(record, "skipped", reason);
  return record;
}

Json Recorder::record(const Case& one, const Variant& variant, Workload& workload,
                      const TimingOptions& timing) {
  if (const auto reason = workload.skip_reason(variant, support_))
    return skipped_record(one, variant, *reason);
  Json record = start_record(one, variant);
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
                           const TimingOptions& timing, Json& record) {
  const auto set_up = [&] { return workload.set_up(variant, world_); };
  check_and_time(one.id(variant), *set_up(), timing, record);
  if (options_.profiles && record["status"] == "ok") {
    record["profile"] =
        profile_trial(one.id(variant), set_up, spare_calls(record, timing), world_, options_.trace);
  }
}

void Recorder::check_and_time(const std::string& id, Trial& trial, TimingOptions options,
                              Json& record) {
  Verdict verdict = trial.check(options_.may_repeat_check);
  if (const std::string expected = record.value("expected_digest", verdict.digest);
      verdict.fault.empty() && verdict.digest != expected) {
    verdict.fault =
        fmt::format("its digest is {}, but the config expects {}", verdict.digest, expected);
  }
  record["digest"] = verdict.digest;
  record.update(verdict.figures);
  if (!verdict.notes.empty()) record["notes"] = verdict.notes;
  if (!verdict.fault.empty() && record["origin"] != to_string(Origin::peer)) {
    set_status(record, "failed", verdict.fault);
    return;
  }
  const std::string& finding = verdict.fault.empty() ? verdict.finding : verdict.fault;
  if (!finding.empty()) record["finding"] = finding;
  if (!options_.copy_bandwidth) return;

  options.time_limit = trial.time_limit();
  Timing timing;
  const Json gauges = between_gauges(world_, [&] { timing = timer_.measure(id, trial, options); });
  if (!trial.is_data_sound()) {
    set_status(record, "failed", "its data did not stay finite and non-zero, or right");
    return;
  }
  const Json times = describe_samples(timing.seconds_per_call);
  record.update({{"calls", timing.calls},
                 {"total_seconds", timing.total_seconds},
                 {"noisy", times["spread"] > noisy_spread}});
  if (verdict.useful_bytes) {
    const double bandwidth = *verdict.useful_bytes / times["median"].get<double>();
    record.update({{"useful_bytes", *verdict.useful_bytes},
                   {"bytes_per_second", bandwidth},
                   {"share_of_copy", bandwidth / *options_.copy_bandwidth}});
  }
  if (timing.was_cut_short) record["cut_short"] = true;
  record.update(trial.figures());
  record["gauges"] = gauges;
  record["seconds_per_call"] = times;
  record.update(time_phases(trial, spare_calls(record, options), world_));
  options.progress = nullptr;
  for (const auto& [name, work] : trial.parts()) {
    const Timing part = timer_.measure(fmt::format("{}/{}", id, name), *work, options);
    record[name + "_seconds"] = summarize(part.seconds_per_call).median;
  }
}

}  // namespace halobench::bench
