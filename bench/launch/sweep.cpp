#include "launch/sweep.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>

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

/// Keeps other sweeps out of a folder, where the file system has locks.
class FolderLock {
 public:
  explicit FolderLock(const fs::path& folder) : file_(open(folder.c_str(), O_RDONLY | O_CLOEXEC)) {
    if (flock(file_, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
      close(file_);
      throw InputError(folder.string() + ": another sweep is using it; wait, or name another");
    }
  }
  ~FolderLock() { close(file_); }
  FolderLock(const FolderLock&) = delete;
  FolderLock& operator=(const FolderLock&) = delete;

 private:
  int file_;
};

void require_program(const std::string& name, const std::string& mend) {
  if (!is_on_path(name)) throw InputError(name + ": it is not on the PATH; " + mend);
}

std::uintmax_t append_line(const fs::path& log, const std::string& line) {
  std::ofstream file(log, std::ios::app);
  file << line << '\n' << std::flush;
  return file.tellp();
}

/// A sweep checks its config, its folder and its memory needs before it launches anything.
class Sweep {
 public:
  Sweep(const RunOptions& run, const SweepOptions& options)
      : options_(options),
        folder_(options.folder_or_example()),
        launcher_(run, options),
        plan_(run, alone_, options.ranks) {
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

    const OutputFile table(folder_ / "table.md", true);
    const FolderLock lock(folder_);
    Supervisor supervisor;
    Outcome outcome;
    for (SweepStep& step : steps_) {
      if (!step.is_done() && !launch(step, supervisor)) outcome.has_failed = true;
    }
    outcome.text = render_results(read_results({folder_.string()}));
    table.save(outcome.text);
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

  /// Returns whether the step succeeded.
  bool launch(SweepStep& step, Supervisor& supervisor) const {
    if (supervisor.was_interrupted()) {
      step.mark_as_failed("the sweep was cancelled before it started");
      return false;
    }
    const Command command = command_for(step);
    fmt::print(stderr, "Running {}, logged in {}\n", format_count(step.ranks(), "rank"),
               step.log_path().string());
    const auto log_start = append_line(step.log_path(), "$ " + command.line());
    auto failure =
        supervisor.run(command, step.log_path(), std::chrono::seconds(options_.step_timeout));
    step.refresh();
    if (!failure && step.is_done()) return true;
    if (step.has_wrong_variant()) return false;  // its record says what is wrong
    std::string cause = failure.value_or("it ended without its result");
    const std::string detail = explain_from_log(step.log_path(), log_start);
    if (!detail.empty()) cause += ": " + detail;
    step.mark_as_failed(cause);
    fmt::print(stderr, "Failed: {}\n", cause);
    return false;
  }

  [[nodiscard]] Outcome queue(const std::set<int>& rank_counts) const {
    const std::string text = launcher_.batch_script(rank_counts);
    const std::string submitter = launcher_.submitter();
    if (options_.submit) require_program(submitter, "run this on the cluster, or drop --submit");
    const OutputFile script(folder_ / ("job." + submitter), true);
    script.save(text);
    const Command submission{{submitter, (fs::path(".") / script.path()).string()}};
    const std::string table = (folder_ / "table.md").string();
    if (!options_.submit) {
      fmt::print(stderr,
                 "Wrote {}, whose job will write {}. Add --submit, or run: {}\n"
                 "To run here without a batch system, add --launcher mpirun.\n",
                 script.path().string(), table, submission.line());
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
