#include "compare/compare.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <future>
#include <map>
#include <set>
#include <unordered_map>

#include "compare/verdict.hpp"
#include "core/markdown.hpp"
#include "core/units.hpp"
#include "halobench/input_error.hpp"
#include "report/section.hpp"
#include "results/result_file.hpp"
#include "results/work_keys.hpp"

namespace halobench::bench {
namespace {

/// What the runs of one side say of one variant of one case.
struct Entry {
  const Record* first;
  bool is_reproducible;
  std::vector<RunTime> times{};
  std::set<std::string> digests{};
  std::string failure{};
  std::string wrong_peer{};  ///< how a peer's output was wrong
};

/// OLD or NEW. Published figures are left out.
struct Side {
  Side(std::span<const Result> results, const WorkKeys& keys) {
    for (const Result& result : results) {
      if (result.context.is_published()) continue;
      for (const auto& [name, fact] : facts_of(result.context)) facts[name].insert(fact);
      for (const Record& record : result.records) {
        if (record.status == Status::skipped) {
          skip_reasons[full_name(record)] = record.reason;
        } else {
          add(keys.with_name(record), record, result.kinds.at(record.kind));
        }
      }
    }
  }

  void add(std::string key, const Record& record, const KindInfo& kind) {
    const bool is_reproducible = std::ranges::count(kind.reproducible_variants, record.variant) > 0;
    const auto [place, is_new] = entries.try_emplace(key, Entry{&record, is_reproducible});
    if (is_new) order.push_back(std::move(key));
    Entry& entry = place->second;
    if (record.status == Status::failed) {
      entry.failure = record.reason.empty() ? "it failed" : record.reason;
      return;
    }
    if (record.is_wrong_peer()) entry.wrong_peer = record.finding;
    entry.digests.insert(record.digest);
    if (const auto& timed = record.timed)
      entry.times.push_back({std::log(record.median()), timed->per_call.spread, timed->was_busy});
  }

  [[nodiscard]] const Entry* find(const std::string& key) const {
    const auto found = entries.find(key);
    return found == entries.end() ? nullptr : &found->second;
  }

  std::vector<std::string> order;
  std::unordered_map<std::string, Entry> entries;
  std::unordered_map<std::string, std::string> skip_reasons;  ///< by full name
  std::map<std::string, std::set<std::string>> facts;
};

class Judge {
 public:
  /// The intervals of all `timed_rows` hold together 19 times in 20.
  Judge(const CompareOptions& options, bool is_paired, std::size_t timed_rows)
      : options_(options),
        is_paired_(is_paired),
        risk_(0.05 / static_cast<double>(std::max<std::size_t>(timed_rows, 1))) {
    append(table_.headers, {"Old", "New", "New / old", "Interval", "Verdict"});
  }

  /// `before` is null if only NEW has the row.
  void judge(const Entry* before, const Entry& after) {
    if (!after.failure.empty()) {
      add_failure(after, "failed", "Failed", after.failure);
    } else if (before == nullptr) {
      notes_ += "- Only in the new: " + escape(full_name(*after.first)) + ".\n";
    } else if (!after.wrong_peer.empty() && before->wrong_peer.empty()) {
      add_failure(after, "failed", "The peer is now wrong", after.wrong_peer);
    } else if (after.is_reproducible && !before->digests.empty() &&
               before->digests != after.digests) {
      add_failure(after, "digest changed", "Digest changed",
                  fmt::format("{} became {}", fmt::join(before->digests, " or "),
                              fmt::join(after.digests, " or ")));
    } else if (before->times.empty()) {
      add_row(after, {}, "not timed");
    } else if (after.times.empty()) {
      add_missing(*before, "the new has no time for it");
    } else {
      add_times(*before, after);
    }
  }

  void add_missing(const Entry& before, const std::string& why) {
    add_row(before, {}, "missing");
    note_gap("Missing", full_name(*before.first) + ": " + why);
  }

  void judge_run(const Result& run) {
    const std::string ranks = format_count(run.context.ranks, "rank");
    if (!run.step_failure.empty()) {
      note_failure("Failed", "the new step of " + ranks + ": " + run.step_failure);
    } else if (!run.is_complete) {
      note_gap("Incomplete", "a new run of " + ranks + " ended before its last case");
    }
  }

  void note_differences(const Side& before, const Side& after) {
    const auto list = [](const auto& texts) {
      return code_span(fmt::format("{}", fmt::join(texts, " or ")));
    };
    for (const auto& [key, values] : after.facts) {
      const auto earlier = before.facts.find(key);
      if (earlier == before.facts.end() || earlier->second == values) continue;
      notes_ +=
          fmt::format("- Differs, {}: {}, then {}.\n", key, list(earlier->second), list(values));
    }
  }

  Comparison finish() && {
    std::vector<std::string> counts;
    counts.reserve(verdicts_.size());
    for (const auto& [verdict, count] : verdicts_)
      counts.push_back(fmt::format("{} {}", count, verdict));
    std::string advice;
    if (verdicts_.contains("unclear"))
      advice =
          is_paired_ ? " More time would settle more." : " `halobench ab` settles what is unclear.";
    result_.outcome.text =
        fmt::format("{}Verdicts: {}. The threshold is {:g}%.{}\n\n{}{}{}", heading("What changed"),
                    fmt::join(counts, ", "), options_.threshold_percent, advice, table_.render(),
                    notes_.empty() ? "" : "\n", notes_);
    return std::move(result_);
  }

 private:
  void add_times(const Entry& before, const Entry& after) {
    constexpr std::array names{"faster", "slower", "same", "unclear"};
    const Change change =
        (is_paired_ ? estimate_paired_change : estimate_change)(before.times, after.times, risk_);
    const Change::Verdict verdict = change.verdict(options_.threshold_percent / 100);
    constexpr double widest_shown = 1000;
    const bool has_interval = change.high < widest_shown * change.ratio();
    add_row(after,
            {format_seconds(change.old_seconds), format_seconds(change.new_seconds),
             format_ratio(change.ratio()),
             has_interval ? format_number(change.low) + " to " + format_number(change.high) : ""},
            names.at(static_cast<std::size_t>(verdict)));
    if (verdict == Change::Verdict::slower) result_.outcome.has_failed = true;
    if (verdict == Change::Verdict::unclear || after.times.size() < least_pairs)
      result_.unsettled[after.first->ranks].push_back(id_of(*after.first));
  }

  void add_row(const Entry& entry, Words figures, const std::string& verdict) {
    ++verdicts_[verdict];
    figures.resize(4);
    figures.push_back(verdict);
    append(table_.rows.emplace_back(name_cells(*entry.first)), figures);
  }

  void add_failure(const Entry& entry, const char* verdict, const char* title,
                   const std::string& why) {
    add_row(entry, {}, verdict);
    note_failure(title, full_name(*entry.first) + ": " + why);
  }

  void note_failure(const char* title, const std::string& text) {
    result_.outcome.has_failed = true;
    notes_ += fmt::format("- **{}:** {}.\n", title, escape(text));
  }

  void note_gap(const char* title, const std::string& text) {
    if (options_.allows_missing) {
      notes_ += fmt::format("- {}: {}.\n", title, escape(text));
    } else {
      note_failure(title, text);
    }
  }

  const CompareOptions& options_;
  bool is_paired_;
  double risk_;
  MarkdownTable table_{name_headers()};
  std::map<std::string, int> verdicts_;
  std::string notes_;
  Comparison result_;
};

}  // namespace

Comparison compare_results(std::span<const Result> before, std::span<const Result> after,
                           const CompareOptions& options, bool is_paired) {
  WorkKeys keys;
  keys.add(after);
  keys.add(before);
  const Side old_side(before, keys);
  const Side new_side(after, keys);
  const auto shared = std::ranges::count_if(
      new_side.order, [&](const std::string& key) { return old_side.find(key); });
  if (old_side.order.empty() || new_side.facts.empty() || (shared == 0 && options.allows_missing)) {
    throw InputError(fmt::format(
        "{}, {}: no case has the same name, parameters and ranks in both; run one config for each",
        options.old_path, options.new_path));
  }

  Judge judge(options, is_paired, shared);
  for (const std::string& key : new_side.order)
    judge.judge(old_side.find(key), *new_side.find(key));
  for (const std::string& key : old_side.order) {
    if (new_side.find(key) != nullptr) continue;
    const Entry& entry = *old_side.find(key);
    const auto skipped = new_side.skip_reasons.find(full_name(*entry.first));
    judge.add_missing(entry, skipped == new_side.skip_reasons.end()
                                 ? "the new has no case of that name and those parameters"
                                 : "the new skipped it, as " + skipped->second);
  }
  for (const Result& run : after) judge.judge_run(run);
  judge.note_differences(old_side, new_side);
  return std::move(judge).finish();
}

Outcome compare_files(const CompareOptions& options) {
  auto before = std::async(std::launch::async, read_results, Words{options.old_path});
  const std::vector<Result> after = read_results({options.new_path});
  return compare_results(before.get(), after, options, false).outcome;
}

}  // namespace halobench::bench
