#include "run/record.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "core/parameter_json.hpp"
#include "core/statistics.hpp"
#include "core/units.hpp"

namespace halobench::bench {
namespace {

constexpr double noisy_spread = 0.05;

/// A median resists a few disturbed samples, but not waits of this share of the time.
constexpr double busy_share = 0.25;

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
  KindInfo kind{.columns = suite.columns,
                .work_figures = suite.work_figures,
                .file_digests = suite.file_digests};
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
  Record record{identify(one), variant.name, variant.origin, variant.family, variant.job};
  record.settings = one.settings.at(variant.name);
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

void record_fault(const std::string& fault, Record& record) {
  if (record.is_peer()) {
    record.finding = fault;
  } else {
    record.status = Status::failed;
    record.reason = fault;
  }
}

void record_verdict(const Verdict& verdict, Record& record) {
  record.digest = format_digest(verdict.digest);
  record.figures = verdict.figures;
  record.notes = verdict.notes;
  record.peer = verdict.peer;
  if (!verdict.fault.empty()) {
    record_fault(verdict.fault, record);
  } else if (!record.expected_digest.empty() && record.digest != record.expected_digest) {
    record_fault(fmt::format("its digest is {}, but the config expects {}", record.digest,
                             record.expected_digest),
                 record);
  } else {
    record.finding = verdict.finding;
  }
}

Measurement& record_timing(const Timing& timing, Record& record) {
  const Times times = describe_samples(timing.seconds_per_call);
  record.calls = timing.calls;
  return record.timed.emplace(
      Measurement{.per_call = times,
                  .total_seconds = timing.total_seconds,
                  .is_noisy = times.spread > noisy_spread,
                  .was_busy = timing.contention.is_above(busy_share),
                  .was_cut_short = timing.was_cut_short || !timing.is_complete()});
}

}  // namespace halobench::bench
