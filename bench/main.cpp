#include <mpi.h>

#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <iostream>
#include <optional>
#include <stdexcept>
#include <string>
#include <thread>

#include "command_line.hpp"
#include "compare/compare.hpp"
#include "config/describe.hpp"
#include "config/import.hpp"
#include "core/files.hpp"
#include "core/launch_environment.hpp"
#include "core/ranks.hpp"
#include "halobench/input_error.hpp"
#include "halobench/rank_left_error.hpp"
#include "launch/ab.hpp"
#include "launch/sweep.hpp"
#include "report/report.hpp"
#include "results/result_file.hpp"
#include "run/placement.hpp"
#include "run/run.hpp"

namespace halobench::bench {
namespace {

constexpr int exit_failed = 1;
constexpr int exit_bad_input = 2;

/// Ends all ranks, as an unexpected error may be this rank's alone while the others wait for it.
[[noreturn]] void end_job() {
  std::string cause = "unknown error";
  try {
    if (const auto error = std::current_exception()) std::rethrow_exception(error);
  } catch (const RankLeftError& error) {
    // The rank that left knows the cause. It must get to say so, and will then end this one.
    std::this_thread::sleep_for(std::chrono::seconds(10));
    cause = error.what();
  } catch (const std::exception& error) {
    cause = error.what();
  } catch (...) {  // NOLINT(bugprone-empty-catch): the cause stays unknown
  }
  int started = 0;
  int finished = 0;
  MPI_Initialized(&started);
  MPI_Finalized(&finished);
  const Ranks world = started != 0 && finished == 0 ? Ranks(MPI_COMM_WORLD) : Ranks();
  const std::string place = world.size() > 1 ? "rank " + std::to_string(world.rank()) + ": " : "";
  std::fprintf(stderr, "halobench: %s%s\n", place.c_str(), cause.c_str());
  if (world.size() > 1) MPI_Abort(MPI_COMM_WORLD, exit_failed);
  std::_Exit(exit_failed);
}

std::string render_files(const CommandLine& command) {
  if (command.format == "csv" && !command.run.columns.empty())
    throw InputError("--columns: a CSV always has all of them; leave it out");
  const std::vector<Result> results = read_results(command.result_paths);
  require_known_columns(results, command.run.columns);
  return command.format == "csv" ? render_csv(results)
                                 : render_results(results, command.run.columns);
}

std::string import_run(const std::string& path) {
  const Ranks alone;
  InputFiles files(alone);
  const ImportedConfig config = import_config(path, files.reader());
  for (const std::string& sentence : config.assumptions)
    std::fprintf(stderr, "Assumed: %s\n", sentence.c_str());
  return config.text;
}

/// The commands that need no MPI.
Outcome execute_alone(const CommandLine& command) {
  using enum CommandLine::Action;
  switch (command.action) {
    case sweep:
      if (command.is_dry) return {describe_sweep(command.run, command.sweep)};
      return run_sweep(command.run, command.sweep);
    case ab: {
      CompareOptions options = command.compare;
      options.old_path = command.ab.old_program;
      options.new_path = command.ab.new_program;
      return run_ab(command.run, command.sweep, command.ab, [&](auto before, auto after) {
        return compare_results(before, after, options, true);
      });
    }
    case report:
      return {render_files(command)};
    case compare:
      return compare_files(command.compare);
    case make_config:
      return {import_run(command.import_path)};
    case list:
      return {describe_suites()};
    case schema:
      return {config_schema().dump() + '\n'};
    default:
      return {command.help};
  }
}

class Program {
 public:
  int main(int argc, const char* const* argv) {
    leave_srun_shell_step();
    try {
      const Outcome outcome = execute(parse_command_line(argc, argv));
      if (world().is_root() && !(std::cout << outcome.text << std::flush)) {
        throw std::runtime_error("cannot write to stdout");
      }
      return outcome.has_failed ? exit_failed : 0;
    } catch (const InputError& error) {
      join_other_copies();
      if (world().is_root()) std::fprintf(stderr, "halobench: %s\n", error.what());
      return exit_bad_input;
    }
  }

 private:
  /// Starts MPI if a launcher started several copies, so that only rank 0 prints.
  void join_other_copies() {
    if (!job_ && launched_copies() > 1) job_.emplace();
  }

  Outcome execute(const CommandLine& command) {
    const bool is_run = command.action == CommandLine::Action::run;
    if (is_run && !command.is_dry) return run_here(command.run);
    join_other_copies();
    if (is_run) return describe_run(command.run);
    const bool is_sweep = command.action == CommandLine::Action::sweep;
    if ((is_sweep || command.action == CommandLine::Action::ab) && job_) {
      throw InputError(std::string(is_sweep ? "sweep" : "ab") +
                       ": it launches its own steps; start it without srun or mpirun");
    }
    Outcome outcome;
    world().agree_on([&] { outcome = execute_alone(command); });
    return outcome;
  }

  Outcome run_here(const RunOptions& options) {
    const GpuChoice gpu = take_gpu(options.kokkos);
    const Run run = run_cases(options, job_.emplace(), gpu);
    if (!world().is_root()) return {"", has_failed(run.result)};
    if (has_only_skips(run.result)) std::fputs("halobench: every variant was skipped\n", stderr);
    return {render_results({&run.result, 1}, options.columns),
            has_failed(run.result) || !run.is_saved};
  }

  [[nodiscard]] Outcome describe_run(const RunOptions& options) const {
    JobPlan plan(options, world(), {world().size()});
    return {describe_needs(plan, plan.cases())};
  }

  [[nodiscard]] const Ranks& world() const { return job_ ? job_->world() : alone_; }

  Ranks alone_;
  std::optional<MpiJob> job_;
};

}  // namespace
}  // namespace halobench::bench

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape): end_job takes those
  std::set_terminate(halobench::bench::end_job);
  return halobench::bench::Program().main(argc, argv);
}
