#include "run/record.hpp"

#include <algorithm>

#include "run/phases.hpp"
#include "run/statistics.hpp"

namespace halobench::bench {
namespace {

constexpr double noisy_spread = 0.05;

Json with_status(Json record, const char* status, const std::string& reason) {
  record["status"] = status;
  record["reason"] = reason;
  return record;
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
  return record;
}

Json Recorder::record(const Case& one, const Variant& variant, Workload& workload,
                      TimingOptions options) {
  Json record = start_record(one, variant);
  if (const auto obstacle = workload.obstacle(variant, fabric_)) {
    return with_status(std::move(record), "skipped", *obstacle);
  }

  const auto trial = workload.set_up(variant, world_);
  const Verdict verdict = trial->check();
  record["digest"] = verdict.digest;
  record.update(verdict.figures);
  if (!verdict.notes.empty()) record["notes"] = verdict.notes;
  if (!verdict.finding.empty() && verdict.fault.empty()) record["finding"] = verdict.finding;
  if (!verdict.fault.empty()) {
    if (variant.origin != Origin::peer)
      return with_status(std::move(record), "failed", verdict.fault);
    record["finding"] = verdict.fault;
  }
  if (!copy_bandwidth_) return record;

  options.time_limit = trial->time_limit();
  const Timing timing = timer_.measure(one.id(variant), *trial, options);
  if (!trial->is_data_sound()) {
    return with_status(std::move(record), "failed",
                       "its data did not stay finite and non-zero, or right");
  }
  const Summary summary = summarize(timing.seconds_per_call);
  record.update({{"calls", timing.calls},
                 {"total_seconds", timing.total_seconds},
                 {"noisy", summary.spread() > noisy_spread}});
  if (verdict.useful_bytes) {
    const double bandwidth = *verdict.useful_bytes / summary.median;
    record.update({{"useful_bytes", *verdict.useful_bytes},
                   {"bytes_per_second", bandwidth},
                   {"share_of_copy", bandwidth / *copy_bandwidth_}});
  }
  record.update(trial->figures());
  if (timing.was_cut_short) record["cut_short"] = true;
  const double affordable = std::clamp(options.max_seconds / 2 / summary.median, 3.0, 200.0);
  record.update(
      time_phases(*trial, std::min(timing.calls, static_cast<std::int64_t>(affordable)), world_));
  options.progress = nullptr;
  for (const auto& [name, work] : trial->parts()) {
    const Timing part = timer_.measure(one.id(variant) + '/' + name, *work, options);
    record[name + "_seconds"] = summarize(part.seconds_per_call).median;
  }
  record["seconds_per_call"] = describe_samples(timing.seconds_per_call);
  return record;
}

}  // namespace halobench::bench
