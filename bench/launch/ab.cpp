#include "launch/ab.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <regex>

#include "core/markdown.hpp"
#include "core/units.hpp"
#include "halobench/input_error.hpp"
#include "launch/launcher.hpp"
#include "launch/sweep_step.hpp"
#include "results/result_file.hpp"
#include "run/output_file.hpp"

namespace halobench::bench {
namespace {

namespace fs = std::filesystem;

/// The most that the intervals of `estimate_paired_change` allow for.
constexpr int max_turns = 200;

/// Many short runs tell more than a few long ones, as most of the noise is between processes.
RunOptions with_short_samples(RunOptions run) {
  const auto sets_time = [](const std::string& change) {
    return change.starts_with("max_seconds=");
  };
  if (std::ranges::none_of(run.set, sets_time)) run.set.emplace_back("max_seconds=0.04");
  return run;
}

/// Patterns for --only that match exactly these ids.
Words patterns_for(const Words& ids) {
  static const std::regex special(R"([\\^$.|?*+()[\]{}])");
  Words patterns;
  for (const std::string& id : ids)
    patterns.push_back('^' + std::regex_replace(id, special, R"(\$&)") + '$');
  return patterns;
}

/// One of the two programs, and its runs so far.
class Contender {
 public:
  Contender(const std::string& program, const char* name, RunOptions run, const SweepOptions& sweep)
      : run_(with_short_samples(std::move(run))),
        given_patterns_(run_.only),
        sweep_(sweep),
        launcher_(run_, sweep),
        folder_(fs::path(sweep.folder) / name) {
    run_.program = program;
    if (!fs::is_regular_file(program) && !is_on_path(program))
      throw InputError(program + ": there is no such program; name a build of halobench");
    if (launcher_.needs_batch_job())
      throw InputError("ab: it needs an allocation; run it in a job, or add --launcher mpirun");
    if (!result_files_in(folder_).empty())
      throw InputError(folder_.string() + ": it holds earlier runs; name another --out");
  }

  /// Runs the variants with these `ids`, or with none, all that the options choose. Returns why
  /// there is no complete result, if there is none.
  std::optional<std::string> run(int turn, int ranks, const Words& ids, Supervisor& supervisor) {
    constexpr std::size_t most_listed = 1000;  // a command line has its limits
    run_.only = ids.empty() || ids.size() > most_listed ? given_patterns_ : patterns_for(ids);
    const fs::path path = folder_ / fmt::format("turn-{:03}-ranks-{}.json", turn, ranks);
    const fs::path log = fs::path(folder_).replace_extension(".log");
    const Command command = launcher_.step(ranks, path);
    const auto log_start = append_line(log, "$ " + command.line());
    const auto failure = supervisor.run(command, log, std::chrono::seconds(sweep_.step_timeout));
    if (fs::exists(path)) {
      Result result = std::move(read_results({path.string()}).front());
      // A variant that is wrong fails the run too, but its record says so.
      const bool is_explained = !failure || has_failed(result);
      if (result.is_complete && is_explained) {
        results.push_back(std::move(result));
        return std::nullopt;
      }
    }
    const std::string detail = explain_from_log(log, log_start);
    return run_.program + ": " + failure.value_or("it ended without its result") +
           (detail.empty() ? "" : ": " + detail);
  }

  std::vector<Result> results;

 private:
  RunOptions run_;
  Words given_patterns_;
  const SweepOptions& sweep_;
  Launcher launcher_;
  fs::path folder_;
};

/// One run of each program on each rank count that has `work`. Returns why that failed, if it did.
std::optional<std::string> take_turn(int turn, const std::map<int, Words>& work, Contender& before,
                                     Contender& after, Supervisor& supervisor) {
  for (const auto& [ranks, ids] : work) {
    // Each goes first in every other turn, so that a drift favours neither.
    for (Contender* one :
         turn % 2 == 1 ? std::array{&before, &after} : std::array{&after, &before}) {
      if (auto failure = one->run(turn, ranks, ids, supervisor)) return failure;
    }
  }
  return std::nullopt;
}

}  // namespace

Outcome run_ab(const RunOptions& run, const SweepOptions& sweep, const AbOptions& options,
               const CompareRuns& compare) {
  using Clock = std::chrono::steady_clock;
  Contender before(options.old_program, "old", run, sweep);
  Contender after(options.new_program, "new", run, sweep);
  const fs::path table = unedited_name(fs::path(sweep.folder) / "table.md");
  const OutputFile writable(table, true);
  const FileLock lock(table.parent_path() / "table.md");

  Supervisor supervisor;
  const auto deadline = Clock::now() + std::chrono::seconds(options.time_limit);
  Comparison comparison;
  for (const int ranks : sweep.ranks.empty() ? std::set{1} : sweep.ranks)
    comparison.unsettled[ranks];
  int turns = 0;
  std::optional<std::string> failure;
  for (Clock::duration last{}; !comparison.unsettled.empty() && turns < max_turns;) {
    const auto start = Clock::now();
    if (turns > 0 && start + last > deadline) break;
    failure = take_turn(turns + 1, comparison.unsettled, before, after, supervisor);
    if (failure) break;
    comparison = compare(before.results, after.results);
    last = Clock::now() - start;
    std::size_t left = 0;
    for (const auto& [ranks, ids] : comparison.unsettled) left += ids.size();
    fmt::print(stderr, "Turn {}: {} unsettled\n", ++turns,
               format_count(static_cast<long>(left), "row"));
  }
  if (failure && turns == 0) throw InputError(*failure);

  Outcome outcome = std::move(comparison.outcome);
  if (!outcome.text.ends_with(".\n")) outcome.text += '\n';
  outcome.text +=
      fmt::format("- {} and {} ran in turn, up to {} each.\n", code_span(options.old_program),
                  code_span(options.new_program), format_count(turns, "time"));
  if (failure) {
    outcome.text += "- **Failed:** " + escape(*failure) + ".\n";
    outcome.has_failed = true;
  }
  save_generated(table, outcome);
  return outcome;
}

}  // namespace halobench::bench
