#include <fmt/format.h>

#include <algorithm>
#include <regex>
#include <sstream>

#include "core/json.hpp"
#include "core/launch_environment.hpp"
#include "halobench/input_error.hpp"
#include "launch/process.hpp"
#include "launch/scheduler.hpp"

namespace halobench::bench {
namespace {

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

/// The GPUs that this job holds on each node, if that is one number and not 0.
std::optional<int> allocated_gpus_per_node() {
  std::istringstream job(output_of(R"(scontrol --details show job "$SLURM_JOB_ID")"));
  // As in "Nodes=n[1-3] CPU_IDs=0-7 Mem=0 GRES=gpu:a100:4(IDX:0-3)".
  const std::regex on_nodes(R"(CPU_IDs=.* GRES=.*\bgpu(?::[^:(,]*)?:(\d{1,4})\()");
  std::optional<int> gpus;
  for (std::string line; std::getline(job, line);) {
    std::smatch match;
    if (!std::regex_search(line, match, on_nodes)) continue;
    const int count = std::stoi(match[1]);
    if (count == 0 || gpus.value_or(count) != count) return std::nullopt;
    gpus = count;
  }
  return gpus;
}

/// Without a node count, srun spreads a step over all the nodes of its job.
Words size_options(int ranks, std::optional<int> per_node) {
  Words options{fmt::format("--ntasks={}", ranks)};
  if (per_node) {
    options.push_back(fmt::format("--nodes={}", (ranks - 1) / *per_node + 1));
    options.push_back(fmt::format("--ntasks-per-node={}", std::min(ranks, *per_node)));
  }
  return options;
}

class Slurm final : public Scheduler {
 public:
  Slurm(const Site& site, const SweepOptions& options)
      : site_(site), options_(options), ranks_per_node_(site.gpus_per_node) {
    const bool binds_gpus = std::ranges::any_of(
        site.binding, [](const std::string& option) { return option.starts_with("--gpu"); });
    if (!ranks_per_node_ && binds_gpus && is_in_slurm_job())
      ranks_per_node_ = allocated_gpus_per_node();
  }

  [[nodiscard]] bool is_in_job() const override { return is_in_slurm_job(); }
  [[nodiscard]] std::string submitter() const override { return "sbatch"; }

  [[nodiscard]] Words step(int ranks) const override {
    Words words{"srun", "--kill-on-bad-exit=1"};
    if (is_in_srun_shell()) words.emplace_back("--overlap");  // the shell's step holds the cores
    append(words, size_options(ranks, ranks_per_node_));
    append(words, site_.binding);
    return words;
  }

  [[nodiscard]] std::string script_header(int ranks, std::int64_t seconds) const override {
    Words options = size_options(ranks, site_.gpus_per_node);
    append(options, site_.allocation);
    const auto set = [&](const std::string& prefix, const std::optional<std::string>& value) {
      if (!value) return;
      std::erase_if(options, [&](const std::string& old) { return old.starts_with(prefix); });
      options.push_back(prefix + *value);
    };
    set("--account=", options_.account);
    set("--qos=", options_.qos ? options_.qos : site_.qos);
    set("--partition=", options_.partition);
    set("--constraint=", options_.constraint);
    set("--reservation=", options_.reservation);

    Words queues;
    for (const std::string& option : options) {
      if (option.starts_with("--qos=") || option.starts_with("--partition="))
        queues.push_back(option.substr(option.find('=') + 1));
    }
    // A reservation may have limits of its own.
    const bool trusts_time = options_.reservation && options_.time;
    const std::int64_t limit =
        job_seconds(site_, trusts_time ? Words{} : queues, ranks, options_.time, seconds);
    options.insert(options.begin(), {"--job-name=halobench", fmt::format("--time={}", limit / 60)});
    set("--time=", options_.time);
    std::string header = "#!/bin/sh\n";
    for (const std::string& option : options) header += directive(option);
    return header;
  }

 private:
  const Site& site_;
  const SweepOptions& options_;
  std::optional<int> ranks_per_node_;
};

}  // namespace

std::unique_ptr<Scheduler> make_slurm(const Site& site, const SweepOptions& options) {
  return std::make_unique<Slurm>(site, options);
}

}  // namespace halobench::bench
