#include "launch/launcher.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cstdlib>

#include "core/launch_environment.hpp"
#include "halobench/input_error.hpp"
#include "halobench/platform/vendor.hpp"
#include "launch/scheduler.hpp"

namespace halobench::bench {
namespace {

bool uses_scheduler(const SweepOptions& sweep) {
  if (!sweep.launcher) return sweep.describes_job() || is_in_slurm_job() || is_on_path("srun");
  if (sweep.launcher == "mpirun" && sweep.describes_job()) {
    throw InputError("--launcher: mpirun takes no --site, and no option of a batch job");
  }
  return sweep.launcher != "mpirun";
}

}  // namespace

Launcher::Launcher(const RunOptions& run, const SweepOptions& sweep) : run_(run), sweep_(sweep) {
  if (!uses_scheduler(sweep)) return;
  if (sweep.time) parse_job_seconds(*sweep.time);
  if (sweep.site) {
    site_ = read_site(*sweep.site);
  } else if (is_gpu_build()) {
    site_ = read_site("generic.json");
  }
  if (site_.uses_pbs && sweep.launcher) {
    throw InputError("--launcher: " + site_.title + " has PBS and its mpiexec; leave it out");
  }
  scheduler_ = site_.uses_pbs ? make_pbs(site_, sweep) : make_slurm(site_, sweep);
}

bool Launcher::needs_batch_job() const {
  return scheduler_ && (sweep_.submit || !scheduler_->is_in_job());
}

void Launcher::require_mpi_to_start() const {
  const std::string name = "MPICH_GPU_SUPPORT_ENABLED";
  const auto of_site = site_.environment.find(name);
  const std::string setting = environment_variable(name).value_or(
      of_site == site_.environment.end() ? "" : of_site->second);
  if (setting != "1" || !lacks_cray_gpu_transport()) return;
  throw InputError(
      name +
      "=1, but this program is not linked to Cray's libmpi_gtl, so every step would "
      "abort; configure it again with the cray-mpich module and a GPU preset, or set " +
      name + "=0");
}

Command Launcher::step(int ranks, const std::filesystem::path& result) const {
  Command command{
      scheduler_ ? scheduler_->step(ranks) : Words{"mpirun", "-n", std::to_string(ranks)},
      site_.environment};
  std::erase_if(command.environment,
                [](const auto& given) { return std::getenv(given.first.c_str()) != nullptr; });
  Words& words = command.words;
  append(words, sweep_.launcher_arguments);
  append(words, site_.wrapper);
  words.push_back(run_.program);
  append(words, run_.arguments());
  append_option(words, "--out", result.string());
  words.emplace_back("--resume");
  return command;
}

std::string Launcher::batch_script(const std::set<int>& rank_counts) const {
  const std::int64_t minutes = std::ssize(rank_counts) * sweep_.step_timeout / 60 + 2;
  return fmt::format(
      "{}\n{} || exit 1\nexec {}\n", scheduler_->script_header(*rank_counts.rbegin(), 60 * minutes),
      shell_line({"cd", std::filesystem::current_path().string()}), shell_line(sweep_in_job()));
}

Words Launcher::sweep_in_job() const {
  Words words{run_.program, "sweep"};
  if (!site_.uses_pbs) append_option(words, "--launcher", "srun");
  append(words, run_.arguments());
  append_option(words, "--out", sweep_.folder_or_example());
  append_option(words, "--step-timeout", std::to_string(sweep_.step_timeout));
  if (!sweep_.ranks.empty()) {
    append_option(words, "--ranks", fmt::format("{}", fmt::join(sweep_.ranks, ",")));
  }
  if (!run_.columns.empty())
    append_option(words, "--columns", fmt::format("{}", fmt::join(run_.columns, ",")));
  if (sweep_.site) append_option(words, "--site", *sweep_.site);
  for (const std::string& word : sweep_.launcher_arguments) {
    append_option(words, "--launcher-arg", word);
  }
  return words;
}

}  // namespace halobench::bench
