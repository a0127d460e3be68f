#pragma once

#include <filesystem>
#include <string>

#include "launch/process.hpp"
#include "launch/site.hpp"
#include "options.hpp"

namespace halobench::bench {

/// Words a sweep for srun, mpirun and sbatch. Starts nothing.
class Launcher {
 public:
  /// Throws InputError if the options contradict each other.
  Launcher(const RunOptions& run, const SweepOptions& sweep);

  [[nodiscard]] const Site& site() const { return site_; }
  /// Whether the steps need an allocation that this process is not to supply.
  [[nodiscard]] bool needs_batch_job() const;

  [[nodiscard]] Command step(int ranks, const std::filesystem::path& result) const;
  /// A job for steps of `rank_counts`, which runs this sweep again from the current folder.
  [[nodiscard]] std::string batch_script(const std::set<int>& rank_counts) const;

 private:
  [[nodiscard]] Words job_options(const std::set<int>& rank_counts) const;
  [[nodiscard]] Words sweep_in_job() const;

  const RunOptions& run_;
  const SweepOptions& sweep_;
  bool uses_slurm_;
  Site site_;
};

}  // namespace halobench::bench
