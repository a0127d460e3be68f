#pragma once

#include <filesystem>
#include <memory>
#include <string>

#include "core/options.hpp"
#include "launch/process.hpp"
#include "launch/scheduler.hpp"

namespace halobench::bench {

/// Builds a sweep's commands for mpirun, or for a batch system. It starts no step.
class Launcher {
 public:
  /// Throws InputError if the options contradict each other.
  Launcher(const RunOptions& run, const SweepOptions& sweep);
  Launcher(const Launcher&) = delete;
  Launcher& operator=(const Launcher&) = delete;

  [[nodiscard]] const Site& site() const { return site_; }
  /// Whether the steps must wait for a batch job, as this process has no allocation for them.
  [[nodiscard]] bool needs_batch_job() const;
  /// The program that submits a batch script. Call it only if `needs_batch_job`.
  [[nodiscard]] std::string submitter() const { return scheduler_->submitter(); }
  /// Throws InputError if MPI is certain to abort in the steps' environment.
  void require_mpi_to_start() const;

  [[nodiscard]] Command step(int ranks, const std::filesystem::path& result) const;
  /// A job for steps of `rank_counts`, which runs this sweep again from the current folder.
  [[nodiscard]] std::string batch_script(const std::set<int>& rank_counts) const;

 private:
  [[nodiscard]] Words sweep_in_job() const;

  const RunOptions& run_;
  const SweepOptions& sweep_;
  Site site_;
  std::unique_ptr<Scheduler> scheduler_;  ///< none: mpirun
};

}  // namespace halobench::bench
