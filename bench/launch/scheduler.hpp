#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "core/options.hpp"
#include "launch/site.hpp"

namespace halobench::bench {

/// Words a sweep's steps and batch job for one batch system. It refers to its site and options.
class Scheduler {
 public:
  virtual ~Scheduler() = default;

  [[nodiscard]] virtual bool is_in_job() const = 0;
  /// The launcher and its options for a step.
  [[nodiscard]] virtual Words step(int ranks) const = 0;
  /// The lines that open the script of a job whose steps could take `seconds`. Throws InputError.
  [[nodiscard]] virtual std::string script_header(int ranks, std::int64_t seconds) const = 0;
  /// The program that takes that script.
  [[nodiscard]] virtual std::string submitter() const = 0;
};

std::unique_ptr<Scheduler> make_slurm(const Site& site, const SweepOptions& options);
/// PBS Pro, with the mpiexec of HPE's PALS. Throws InputError.
std::unique_ptr<Scheduler> make_pbs(const Site& site, const SweepOptions& options);

}  // namespace halobench::bench
