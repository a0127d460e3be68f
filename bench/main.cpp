#include <mpi.h>

#include <cstdio>
#include <cstdlib>
#include <exception>
#include <iostream>
#include <optional>
#include <stdexcept>
#include <string>

#include "command_line.hpp"
#include "halobench/input_error.hpp"
#include "report/listing.hpp"
#include "report/report.hpp"
#include "run/dry_run.hpp"
#include "run/ranks.hpp"
#include "run/run.hpp"

namespace halobench::bench {
namespace {

constexpr int exit_failed = 1;
constexpr int exit_bad_input = 2;

/// An unforeseen error may have struck this rank alone, so it ends them all.
[[noreturn]] void end_job() {
  std::string cause = "unknown error";
  try {
    if (const auto error = std::current_exception()) std::rethrow_exception(error);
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

class Program {
 public:
  int main(int argc, const char* const* argv) {
    // Several copies must agree on who prints. A lone one needs MPI only for a real run.
    if (MpiJob::was_launched_in_parallel()) job_.emplace();
    try {
      return execute(parse_command_line(argc, argv));
    } catch (const InputError& error) {
      if (world().is_root()) std::fprintf(stderr, "halobench: %s\n", error.what());
      return exit_bad_input;
    }
  }

 private:
  int execute(const CommandLine& command) {
    using Action = CommandLine::Action;
    if (command.action == Action::run) {
      const Json result = run_cases(command.run, job_ ? *job_ : job_.emplace());
      if (world().is_root()) print(render_results({&result, 1}));
      return has_failures(result) ? exit_failed : 0;
    }
    std::string text = command.help;
    if (command.action == Action::dry_run) text = describe_dry_run(command.run, world());
    if (command.action == Action::list) text = describe_suites();
    if (command.action == Action::report) {
      world().agree_on([&] { text = render_results(read_results(command.report_paths)); });
    }
    if (world().is_root()) print(text);
    return 0;
  }

  static void print(const std::string& text) {
    if (!(std::cout << text << std::flush)) throw std::runtime_error("cannot write to stdout");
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
