#include "launch/sweep.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/markdown.hpp"
#include "core/units.hpp"
#include "launch/launcher.hpp"
#include "launch/sweep_step.hpp"
#include "report/report.hpp"
#include "results/result_file.hpp"
#include "run/output_file.hpp"
#include "run/resume.hpp"
#include "run/run.hpp"

namespace halobench::bench {
namespace {

namespace fs = std::filesystem;

void require_program(const std::string& name, const std::string& mend) {
  if (!is_on_path(name)) throw InputError(name + ": it is not on the PATH; " + mend);
}

/// A sweep checks its config, its folder and its memory needs before it launches anything.
class Sweep {
 public:
  Sweep(const RunOptions& run, const SweepOptions& options)
      : options_(options),
        columns_(run.columns),
        folder_(options.folder_or_example()),
        launcher_(run, options),
        plan_(run, alone_, options.ranks) {
    const Result empty = plan_.start_result(*plan_.rank_counts().begin());
    require_known_columns({&empty, 1}, columns_);
    for (const int ranks : plan_.rank_counts()) steps_.emplace_back(plan_, ranks, folder_);
    for (const fs::path& file : result_files_in(folder_)) {
      if (std::ranges::count(steps_, file, &SweepStep::result_path) == 0) {
        require_same_job(read_result(file), file, plan_);
      }
    }
  }

  std::string describe() {
    launcher_.require_mpi_to_start();
    std::string text = measure_cases(plan_.rank_counts());
    std::string commands;
    for (const SweepStep& step : steps_) {
      commands += (step.is_done() ? "# done: " : "") + command_for(step).line() + '\n';
    }
    text += '\n' + heading("Steps") + code_block(commands);
    if (const auto missing = missing_rank_counts();
        launcher_.needs_batch_job() && !missing.empty()) {
      text += '\n' + heading("Batch script") + code_block(launcher_.batch_script(missing));
    }
    if (const Site& site = launcher_.site(); !site.build_notes.empty()) {
      text += fmt::format("\nTo build for {}: {}\n", escape(site.title), escape(site.build_notes));
    }
    return text;
  }

  Outcome run() {
    if (options_.folder.empty()) throw InputError("--out: it is missing; name a folder");
    if (const std::set<int> missing = missing_rank_counts(); !missing.empty()) {
      launcher_.require_mpi_to_start();
      measure_cases(missing);
      if (launcher_.needs_batch_job()) return queue(missing);
      require_program(command_for(steps_.front()).words.front(), "load it, or change --launcher");
    }

    const OutputFile writable(unedited_name(folder_ / "table.md"), true);
    const FileLock lock(folder_ / "table.md");
    Supervisor supervisor;
    for (SweepStep& step : steps_) {
      if (!step.is_done()) launch(step, supervisor);
    }
    // The folder may also hold the steps of other rank counts. Some kinds run on only one.
    const std::vector<Result> results = read_results({folder_.string()});
    const auto is_bad = [](const Result& one) {
      return !one.is_complete || (has_failed(one) && !has_only_skips(one));
    };
    Outcome outcome{
        render_results(results, columns_),
        std::ranges::any_of(results, is_bad) || std::ranges::all_of(results, has_only_skips)};
    save_generated(unedited_name(folder_ / "table.md"), outcome);
    return outcome;
  }

 private:
  /// Throws InputError if a case cannot be planned, or would not fit the site's GPUs.
  std::string measure_cases(const std::set<int>& rank_counts) {
    std::vector<Case> cases = plan_.cases();
    std::erase_if(cases, [&](const Case& one) { return !rank_counts.contains(one.ranks); });
    const Site& site = launcher_.site();
    return describe_needs(plan_, cases, {site.gpu_bytes, site.title});
  }

  [[nodiscard]] Command command_for(const SweepStep& step) const {
    return launcher_.step(step.ranks(), step.result_path());
  }

  [[nodiscard]] std::set<int> missing_rank_counts() const {
    std::set<int> missing;
    for (const SweepStep& step : steps_) {
      if (!step.is_done()) missing.insert(step.ranks());
    }
    return missing;
  }

  void launch(SweepStep& step, Supervisor& supervisor) const {
    if (supervisor.was_interrupted()) {
      step.mark_as_failed("the sweep was cancelled before it started");
      return;
    }
    const Command command = command_for(step);
    fmt::print(stderr, "Running {}, logged in {}\n", format_count(step.ranks(), "rank"),
               step.log_path().string());
    const auto log_start = append_line(step.log_path(), "$ " + command.line());
    auto failure =
        supervisor.run(command, step.log_path(), std::chrono::seconds(options_.step_timeout));
    step.refresh();
    if ((!failure && step.is_done()) || step.do_records_explain_failure()) return;
    std::string cause = failure.value_or("it ended without its result");
    const std::string detail = explain_from_log(step.log_path(), log_start);
    if (!detail.empty()) cause += ": " + detail;
    step.mark_as_failed(cause);
    fmt::print(stderr, "Failed: {}\n", cause);
  }

  [[nodiscard]] Outcome queue(const std::set<int>& rank_counts) const {
    const std::string text = launcher_.batch_script(rank_counts);
    const std::string submitter = launcher_.submitter();
    if (options_.submit) require_program(submitter, "run this on the cluster, or drop --submit");
    const fs::path script = folder_ / ("job." + submitter);
    if (!is_unedited(script)) {
      throw InputError(fmt::format(
          "{}: it has been edited; submit it yourself with {}, or remove it to get a new one",
          script.string(), submitter));
    }
    save_generated(script, text);
    const Command submission{{submitter, (fs::path(".") / script).string()}};
    const std::string table = unedited_name(folder_ / "table.md").string();
    if (!options_.submit) {
      fmt::print(stderr,
                 "Wrote {}, whose job will write {}. Add --submit, or run: {}\n"
                 "To run here without a batch system, add --launcher mpirun.\n",
                 script.string(), table, submission.line());
      return {};
    }
    const fs::path log = folder_ / (submitter + ".log");
    const auto log_start = append_line(log, "$ " + submission.line());
    const auto failure = Supervisor().run(submission, log, std::chrono::minutes(5));
    fmt::print(stderr, "{}{}\n", read_file(log, 64).substr(log_start),
               failure ? "halobench: " + *failure : "The job will write " + table);
    return {"", failure.has_value()};
  }

  const SweepOptions& options_;
  const Words& columns_;
  fs::path folder_;
  Ranks alone_;
  Launcher launcher_;
  JobPlan plan_;
  std::vector<SweepStep> steps_;
};

}  // namespace

Outcome run_sweep(const RunOptions& run, const SweepOptions& options) {
  return Sweep(run, options).run();
}

std::string describe_sweep(const RunOptions& run, const SweepOptions& options) {
  return Sweep(run, options).describe();
}

}  // namespace halobench::bench
