#include <fmt/format.h>

#include <algorithm>
#include <regex>

#include "core/json.hpp"
#include "halobench/input_error.hpp"
#include "launch/scheduler.hpp"

namespace halobench::bench {
namespace {

/// Names are held to plain letters, so that qsub needs no quotes.
std::string directive(const char* option, const std::string& name) {
  if (!std::regex_match(require_text(name, option), std::regex(R"(\w[\w.@:-]*)"))) {
    throw InputError(quote(name) + ": PBS cannot take this name; use letters, digits and _.@:-");
  }
  return fmt::format("#PBS {} {}\n", option, name);
}

class Pbs final : public Scheduler {
 public:
  Pbs(const Site& site, const SweepOptions& options) : site_(site), options_(options) {
    if (options.constraint)
      throw InputError("--constraint: PBS has none; change the site's allocation");
    for (const auto& name : {options.qos, options.partition, options.reservation}) {
      if (name && queue_)
        throw InputError("--qos, --partition, --reservation: each names PBS's queue; give one");
      if (name) queue_ = name;
    }
    if (!queue_) queue_ = site.qos;
  }

  [[nodiscard]] bool is_in_job() const override { return is_in_pbs_job(); }
  [[nodiscard]] std::string submitter() const override { return "qsub"; }

  [[nodiscard]] Words step(int ranks) const override {
    Words words{"mpiexec", "--genvall",
                "-n",      std::to_string(ranks),
                "-ppn",    std::to_string(std::min(ranks, site_.gpus_per_node.value_or(ranks)))};
    append(words, site_.binding);
    return words;
  }

  [[nodiscard]] std::string script_header(int ranks, std::int64_t seconds) const override {
    const int nodes = site_.nodes_for(ranks);
    Words queues;
    if (queue_) {
      queues = {*queue_};
    } else if (const auto first = std::ranges::find_if(
                   site_.queues, [&](const Queue& one) { return one.takes(nodes); });
               first != site_.queues.end()) {
      queues = {first->name};
    }
    const std::int64_t limit = job_seconds(site_, queues, ranks, options_.time, seconds);
    if (limit == unlimited_seconds) throw InputError("--time: PBS needs a limit; give one");

    // A login shell loads the site's modules: PBS does not pass the environment on.
    std::string header = fmt::format(
        "#!/bin/bash -l\n#PBS -N halobench\n#PBS -l select={}\n#PBS -l "
        "walltime={:02}:{:02}:{:02}\n",
        nodes, limit / 3600, limit / 60 % 60, limit % 60);
    for (const std::string& option : site_.allocation) header += "#PBS " + option + '\n';
    for (const std::string& name : queues) header += directive("-q", name);
    return options_.account ? header + directive("-A", *options_.account) : header;
  }

 private:
  const Site& site_;
  const SweepOptions& options_;
  std::optional<std::string> queue_;
};

}  // namespace

std::unique_ptr<Scheduler> make_pbs(const Site& site, const SweepOptions& options) {
  return std::make_unique<Pbs>(site, options);
}

}  // namespace halobench::bench
