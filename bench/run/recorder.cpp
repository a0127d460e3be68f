#include "run/recorder.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "core/statistics.hpp"
#include "core/units.hpp"
#include "profile/trial_profile.hpp"
#include "run/machine_kernels.hpp"
#include "run/record.hpp"

namespace halobench::bench {
namespace {

/// Each round sets every variant up afresh, so only one holds memory at a time, and the interval of
/// a speed-up also covers where that memory happened to lie.
constexpr int rounds_for_several = 8;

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

/// One variant of the case.
struct Entry {
  const Variant* variant;
  Record record;
  Timing timing{};
  std::optional<double> useful_bytes{};

  [[nodiscard]] bool is_right() const {
    return record.status == Status::ok && !record.is_wrong_peer();
  }
  [[nodiscard]] bool has_time() const { return is_right() && !timing.seconds_per_call.empty(); }
};

class CaseRecorder {
 public:
  CaseRecorder(const Case& one, Workload& workload, const TimingOptions& options,
               const RunSetting& setting)
      : case_(one), workload_(workload), options_(options), setting_(setting) {
    for (const Variant* variant : one.variants) {
      const auto reason = one.suite->skip_reason(workload, *variant, setting.support);
      entries_.push_back(
          {variant, reason ? skipped_record(one, *variant, *reason) : start_record(one, *variant)});
    }
    if (std::ranges::count_if(entries_, &Entry::is_right) > 1) rounds_ = rounds_for_several;
  }

  std::vector<Record> run() {
    run_first_round();
    for (int round = 1; round < rounds_; ++round) {
      // Every other round runs backwards, so that a drift favours no variant.
      for (std::size_t at = 0; at < entries_.size(); ++at)
        run_later_round(entries_[round % 2 == 1 ? entries_.size() - 1 - at : at], round);
    }
    std::vector<Record> records;
    for (Entry& entry : entries_) {
      if (entry.has_time()) finish_measurement(entry);
      if (setting_.profiles && entry.is_right()) guarding_peer(entry, [&] { profile(entry); });
      records.push_back(entry.record);
    }
    add_speed_ups(records);
    return records;
  }

 private:
  [[nodiscard]] Trial set_up(const Entry& entry) const {
    return case_.suite->set_up(workload_, *entry.variant, setting_.world);
  }

  template <class Work>
  void guarding_peer(Entry& entry, Work work) const {
    try {
      work();
    } catch (const PeerError& error) {
      entry.record = skipped_record(case_, *entry.variant, setting_.world.first(error.what()));
    } catch (const std::exception& error) {
      if (!entry.record.is_peer() || setting_.world.size() > 1) throw;
      entry.record =
          skipped_record(case_, *entry.variant, std::string("the peer failed: ") + error.what());
    }
  }

  /// A peer may crash the job. So ours go first, and what they have is saved until the peers have
  /// shown that they run.
  void run_first_round() {
    const auto start = [&](Entry& entry) {
      setting_.progress.begin_step(case_.id(*entry.variant));
      if (entry.is_right()) guarding_peer(entry, [&] { check_and_start_timing(entry); });
    };
    std::vector<Entry*> peers;
    for (Entry& entry : entries_) {
      if (entry.record.is_peer() && entry.is_right()) {
        peers.push_back(&entry);
      } else {
        start(entry);
      }
    }
    if (peers.empty()) return;
    setting_.save(records_without_peers());
    setting_.world.barrier();
    for (Entry* peer : peers) start(*peer);
    setting_.save({});
  }

  [[nodiscard]] std::vector<Record> records_without_peers() const {
    std::vector<Record> records;
    for (const Entry& entry : entries_) {
      const bool is_to_run = entry.record.is_peer() && entry.is_right();
      records.push_back(
          is_to_run ? skipped_record(case_, *entry.variant, "the job ended while a peer ran")
                    : entry.record);
      if (entry.has_time()) record_timing(entry.timing, records.back());
    }
    return records;
  }

  void check_and_start_timing(Entry& entry) {
    const Ranks& world = setting_.world;
    const std::string id = case_.id(*entry.variant);
    const Trial trial = set_up(entry);
    const Verdict verdict = check(trial, *entry.variant, workload_.is_once, world);
    record_verdict(verdict, entry.record);
    entry.useful_bytes = verdict.useful_bytes;
    if (!entry.is_right() || !setting_.copy_bandwidth) return;

    TimingOptions options = options_;
    options.time_limit = trial.time_limit;
    setting_.timer.take_round(id, trial.work, options, {0, rounds_}, entry.timing);
    if (world.any(trial.is_data_sound ? !trial.is_data_sound() : !trial.check().fault.empty())) {
      record_fault("its data did not stay finite and non-zero, or right", entry.record);
      return;
    }
    Values& figures = entry.record.figures;
    if (trial.figures) figures.update(trial.figures());
    figures.update(time_phases(trial, spare_calls(entry), world));
    options.progress = nullptr;
    for (const auto& [name, work] : trial.parts) {
      const Timing part = setting_.timer.measure(fmt::format("{}/{}", id, name), work, options);
      figures.set(name + "_seconds", summarize(part.seconds_per_call).median);
    }
  }

  void run_later_round(Entry& entry, int round) {
    if (!entry.has_time() || entry.timing.is_complete()) return;
    const std::string id = case_.id(*entry.variant);
    setting_.progress.rename_step(id);
    guarding_peer(entry, [&] {
      setting_.timer.take_round(id, set_up(entry).work, options_, {round, rounds_}, entry.timing);
    });
  }

  /// How many more calls, for phases or a profile, fit in half the sampling time.
  [[nodiscard]] std::int64_t spare_calls(const Entry& entry) const {
    if (!entry.has_time()) return 1;
    const double median = summarize(entry.timing.seconds_per_call).median;
    const double affordable = std::clamp(options_.max_seconds / 2 / median, 3.0, 100.0);
    return std::min(entry.timing.planned_calls, static_cast<std::int64_t>(affordable));
  }

  void profile(Entry& entry) const {
    entry.record.profile = profile_trial(
        case_.id(*entry.variant), [&] { return set_up(entry); }, spare_calls(entry), setting_.world,
        setting_.trace);
  }

  void finish_measurement(Entry& entry) {
    Measurement& timed = record_timing(entry.timing, entry.record);
    if (!entry.useful_bytes || !setting_.copy_bandwidth) return;
    const double bandwidth = *entry.useful_bytes / timed.per_call.median;
    timed.useful_bytes = entry.useful_bytes;
    timed.bytes_per_second = bandwidth;
    timed.share_of_copy = bandwidth / *setting_.copy_bandwidth;
    timed.copy_seconds = time_copy(*entry.useful_bytes, *setting_.copy_bandwidth);
  }

  /// Of a copy that reads and writes `bytes` over all ranks, and is timed as the variants are.
  double time_copy(double bytes, double large_copy_bandwidth) {
    const Ranks& world = setting_.world;
    const auto share = static_cast<std::int64_t>(bytes / world.size());
    if (share > setting_.largest_copy) return bytes / large_copy_bandwidth;
    const auto [known, is_new] = copy_seconds_.try_emplace(share);
    if (is_new) {
      constexpr double most_seconds = 0.02;
      const TimingOptions options{.max_seconds = std::min(options_.max_seconds / 4, most_seconds),
                                  .batch = options_.batch,
                                  .cache_eviction = options_.cache_eviction};
      known->second =
          summarize(setting_.timer.measure("copy", make_copy(share), options).seconds_per_call)
              .median;
    }
    return known->second;
  }

  void add_speed_ups(std::vector<Record>& records) const {
    const auto speed_up = [&](std::size_t at, bool over_peer) -> std::optional<SpeedUp> {
      const Record* const baseline = find_baseline(records, records[at], over_peer);
      if (baseline == nullptr) return std::nullopt;
      const std::vector<double>& slow = entries_[baseline - records.data()].timing.round_medians;
      const std::vector<double>& fast = entries_[at].timing.round_medians;
      std::vector<double> logs(std::min(slow.size(), fast.size()));
      if (logs.size() < 2) return std::nullopt;
      for (std::size_t round = 0; round < logs.size(); ++round)
        logs[round] = std::log(slow[round] / fast[round]);
      const Estimate estimate = trimmed_mean(logs);
      const double margin = estimate.margin(0.05);
      const double ratio = baseline->median() / records[at].median();
      return SpeedUp{baseline->variant, ratio, std::min(ratio, std::exp(estimate.value - margin)),
                     std::max(ratio, std::exp(estimate.value + margin))};
    };
    for (std::size_t at = 0; at < records.size(); ++at) {
      records[at].speed_up = speed_up(at, false);
      records[at].speed_up_over_peer = speed_up(at, true);
    }
  }

  const Case& case_;
  Workload& workload_;
  const TimingOptions& options_;
  const RunSetting& setting_;
  std::vector<Entry> entries_;
  int rounds_ = 1;
  std::map<std::int64_t, double> copy_seconds_;  // by a rank's bytes
};

}  // namespace

std::vector<Record> record_case(const Case& one, Workload& workload, const TimingOptions& timing,
                                const RunSetting& setting) {
  return CaseRecorder(one, workload, timing, setting).run();
}

}  // namespace halobench::bench
