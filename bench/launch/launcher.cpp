#include "launch/launcher.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstdlib>
#include <regex>

#include "config/json_text.hpp"
#include "halobench/input_error.hpp"
#include "halobench/platform/vendor.hpp"

namespace halobench::bench {
namespace {

bool chooses_slurm(const SweepOptions& sweep) {
  if (!sweep.launcher) return sweep.asks_for_slurm() || is_in_slurm_job() || is_on_path("srun");
  if (sweep.launcher == "mpirun" && sweep.asks_for_slurm()) {
    throw InputError("--launcher: mpirun takes no --site, --account, --qos, --time or --submit");
  }
  return sweep.launcher == "srun";
}

void require_slurm_time(const std::string& time) {
  if (!std::regex_match(require_text(time, "--time"), std::regex(R"((\d+-)?\d+(:\d+){0,2})"))) {
    throw InputError("--time: " + quote(time) + " will not do; write minutes, or as in 1:30:00");
  }
}

/// sbatch reads these lines itself: it knows quotes and backslashes, and expands nothing.
std::string directive(const std::string& option) {
  if (std::ranges::any_of(option, [](unsigned char letter) { return letter < ' '; })) {
    throw InputError(quote(option) + ": a batch script cannot hold a line break here; remove it");
  }
  if (option.find_first_of(" \"'\\#") == std::string::npos) return "#SBATCH " + option + '\n';
  const std::size_t value = option.find('=') + 1;
  return fmt::format("#SBATCH {}\"{}\"\n", option.substr(0, value),
                     std::regex_replace(option.substr(value), std::regex(R"(["\\])"), R"(\$&)"));
}

void append(Words& words, const Words& more) {
  words.insert(words.end(), more.begin(), more.end());
}

}  // namespace

Launcher::Launcher(const RunOptions& run, const SweepOptions& sweep)
    : run_(run), sweep_(sweep), uses_slurm_(chooses_slurm(sweep)) {
  if (sweep.time) require_slurm_time(*sweep.time);
  if (sweep.site) {
    site_ = read_site(*sweep.site);
  } else if (uses_slurm_ && is_gpu_build()) {
    site_ = read_site("generic.json");
  }
}

bool Launcher::needs_batch_job() const {
  return uses_slurm_ && (sweep_.submit || !is_in_slurm_job());
}

Command Launcher::step(int ranks, const std::filesystem::path& result) const {
  Command command{{"mpirun", "-n", std::to_string(ranks)}, site_.environment};
  std::erase_if(command.environment,
                [](const auto& given) { return std::getenv(given.first.c_str()) != nullptr; });
  Words& words = command.words;
  if (uses_slurm_) {
    words = {"srun", "--kill-on-bad-exit=1"};
    append(words, site_.size_options(ranks));
    append(words, site_.binding);
  }
  append(words, sweep_.launcher_arguments);
  words.push_back(run_.program);
  append(words, run_.arguments());
  append_option(words, "--out", result.string());
  words.emplace_back("--resume");
  return command;
}

std::string Launcher::batch_script(const std::set<int>& rank_counts) const {
  std::string script = "#!/bin/sh\n";
  for (const std::string& option : job_options(rank_counts)) script += directive(option);
  return fmt::format("{}\n{} || exit 1\nexec {}\n", script,
                     shell_line({"cd", std::filesystem::current_path().string()}),
                     shell_line(sweep_in_job()));
}

Words Launcher::job_options(const std::set<int>& rank_counts) const {
  const std::int64_t minutes = std::ssize(rank_counts) * sweep_.step_timeout / 60 + 2;
  Words options{"--job-name=halobench", "--time=" + sweep_.time.value_or(std::to_string(minutes))};
  append(options, site_.size_options(*rank_counts.rbegin()));
  append(options, site_.allocation);
  if (sweep_.account) options.push_back("--account=" + *sweep_.account);
  if (const auto& qos = sweep_.qos ? sweep_.qos : site_.qos) options.push_back("--qos=" + *qos);
  return options;
}

Words Launcher::sweep_in_job() const {
  Words words{run_.program, "sweep", "--launcher", "srun"};
  append(words, run_.arguments());
  append_option(words, "--out", sweep_.folder);
  append_option(words, "--step-timeout", std::to_string(sweep_.step_timeout));
  if (!sweep_.ranks.empty()) {
    append_option(words, "--ranks", fmt::format("{}", fmt::join(sweep_.ranks, ",")));
  }
  if (sweep_.site) append_option(words, "--site", *sweep_.site);
  for (const std::string& word : sweep_.launcher_arguments) {
    append_option(words, "--launcher-arg", word);
  }
  return words;
}

}  // namespace halobench::bench
