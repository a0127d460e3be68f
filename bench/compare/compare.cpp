#include "compare/compare.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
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

/// What is worth a note where the sides differ in it.
std::map<std::string, std::string> facts_of(const Context& context) {
  std::map<std::string, std::string> facts{{"compiler", context.compiler},
                                           {"build_type", context.build_type},
                                           {"commit", context.commit}};
  if (const auto& machine = context.machine) {
    facts.insert({{"device", machine->device},
                  {"backend", machine->backend},
                  {"gpus", std::to_string(machine->gpus)},
                  {"threads", std::to_string(machine->threads)},
                  {"kokkos", machine->kokkos},
                  {"mpi", machine->mpi},
                  {"gpu_aware_mpi", machine->gpu_aware_mpi},
                  {"environment", one_line(machine->environment)},
                  {"warnings", one_line(machine->warnings)}});
  }
  std::erase_if(facts, [](const auto& fact) { return fact.second.empty(); });
  return facts;
}

/// What the runs of one side say of one variant of one case.
struct Entry {
  const Record* first;
  bool is_reproducible;
  std::vector<RunTime> times{};
  std::set<std::string> digests{};
  std::string failure{};
};

/// OLD or NEW. Skipped and published records are left out.
class Side {
 public:
  Side(std::span<const Result> results, const WorkKeys& keys) {
    for (const Result& result : results) {
      if (result.context.is_published()) continue;
      for (const auto& [name, fact] : facts_of(result.context)) facts[name].insert(fact);
      for (const Record& record : result.records) {
        if (record.status != Status::skipped)
          add(keys.of(record), record, result.kinds.at(record.kind));
      }
    }
  }

  std::vector<std::string> order;
  std::unordered_map<std::string, Entry> entries;
  std::map<std::string, std::set<std::string>> facts;

 private:
  void add(std::string key, const Record& record, const KindInfo& kind) {
    key += '/' + record.case_name;
    const bool is_reproducible = std::ranges::count(kind.reproducible_variants, record.variant) > 0;
    const auto [place, is_new] = entries.try_emplace(key, Entry{&record, is_reproducible});
    if (is_new) order.push_back(std::move(key));
    Entry& entry = place->second;
    if (record.status == Status::failed) {
      entry.failure = record.reason;
      return;
    }
    entry.digests.insert(record.digest);
    if (record.timed) entry.times.push_back(run_time_of(*record.timed));
  }
};

bool has_same_hardware(const Side& a, const Side& b) {
  return std::ranges::all_of(std::array{"device", "gpus", "threads"}, [&](const char* key) {
    return a.facts.contains(key) && b.facts.contains(key) && a.facts.at(key) == b.facts.at(key);
  });
}

std::string id_of(const Entry& entry) {
  return escape(full_name(*entry.first));
}

class Comparison {
 public:
  Comparison(const Side& before, const Side& after, double threshold) : threshold_(threshold) {
    for (const char* header : {"Old", "New", "New / old", "Interval", "Verdict"})
      table_.headers.emplace_back(header);
    std::vector<std::pair<const Entry*, const Entry*>> pairs;
    for (const std::string& key : after.order) {
      if (before.entries.contains(key))
        pairs.emplace_back(&before.entries.at(key), &after.entries.at(key));
    }
    ChangeEstimator estimator(pairs.size(), has_same_hardware(before, after));
    for (const auto& [old_entry, new_entry] : pairs) add_row(*old_entry, *new_entry, estimator);
    note_contexts(before, after);
    note_missing(before, after, "old");
    note_missing(after, before, "new");
  }

  [[nodiscard]] bool is_empty() const { return table_.rows.empty(); }

  [[nodiscard]] Outcome outcome() const {
    std::vector<std::string> counts;
    counts.reserve(verdicts_.size());
    for (const auto& [verdict, count] : verdicts_)
      counts.push_back(fmt::format("{} {}", count, verdict));
    const char* const advice =
        verdicts_.contains("unclear")
            ? " To settle what is unclear, compare two folders of eight runs, taken in turn."
            : "";
    return {
        fmt::format("{}{}\n- Verdicts: {}. The threshold is {:g}%.{}\n{}", heading("What changed"),
                    table_.render(), fmt::join(counts, ", "), 100 * threshold_, advice, notes_),
        has_failed_};
  }

 private:
  void add_row(const Entry& before, const Entry& after, ChangeEstimator& estimator) {
    std::vector<std::string> cells(4);
    std::string verdict = "not timed";
    if (!before.times.empty() && !after.times.empty()) {
      const Change change = estimator.estimate(before.times, after.times);
      cells = {format_seconds(change.old_seconds), format_seconds(change.new_seconds),
               format_ratio(change.ratio),
               format_number(change.low) + " to " + format_number(change.high)};
      verdict = change.verdict(threshold_);
      has_failed_ = has_failed_ || verdict == "slower";
    }
    if (!after.failure.empty()) {
      verdict = "failed";
      fail("Failed", after, escape(after.failure));
    } else if (!before.digests.empty() && before.digests != after.digests &&
               after.is_reproducible) {
      verdict = "digest changed";
      fail("Digest changed", after,
           escape(fmt::format("{} became {}", fmt::join(before.digests, " or "),
                              fmt::join(after.digests, " or "))));
    }
    ++verdicts_[verdict];
    auto& row = table_.rows.emplace_back(name_cells(*after.first));
    row.insert(row.end(), cells.begin(), cells.end());
    row.push_back(verdict);
  }

  void fail(const char* how, const Entry& entry, const std::string& detail) {
    has_failed_ = true;
    notes_ += fmt::format("- **{}:** {}: {}.\n", how, id_of(entry), detail);
  }

  void note_contexts(const Side& before, const Side& after) {
    for (const auto& [key, values] : after.facts) {
      const auto earlier = before.facts.find(key);
      if (earlier == before.facts.end() || earlier->second == values) continue;
      const auto list = [](const auto& texts) {
        return code_span(fmt::format("{}", fmt::join(texts, " or ")));
      };
      notes_ +=
          fmt::format("- Differs, {}: {}, then {}.\n", key, list(earlier->second), list(values));
    }
  }

  void note_missing(const Side& side, const Side& other, const char* name) {
    for (const std::string& key : side.order) {
      if (!other.entries.contains(key))
        notes_ += fmt::format("- Only in the {}: {}.\n", name, id_of(side.entries.at(key)));
    }
  }

  double threshold_;
  MarkdownTable table_{name_headers()};
  std::map<std::string, int> verdicts_;
  std::string notes_;
  bool has_failed_ = false;
};

}  // namespace

Outcome compare_results(const CompareOptions& options) {
  auto reading = std::async(std::launch::async, read_results, Words{options.old_path});
  const std::vector<Result> after = read_results({options.new_path});
  const std::vector<Result> before = reading.get();
  WorkKeys keys;
  keys.add(after);
  keys.add(before);
  const Comparison comparison({before, keys}, {after, keys}, options.threshold_percent / 100);
  if (comparison.is_empty()) {
    throw InputError(fmt::format(
        "{}, {}: no case has the same name, parameters and ranks in both; run one config for each",
        options.old_path, options.new_path));
  }
  return comparison.outcome();
}

}  // namespace halobench::bench
